// The list that opens after `#`. Nothing in it is chosen until the person chooses.

import { newestOnly, post } from "./api.js";
import { announce, byId, counted, element, hashtag } from "./dom.js";
import { draft, hashtagAtCaret, replace } from "./editor.js";
import { asked } from "./options.js";
import { measure, objection } from "./room.js";

const MOST_COMPLETIONS = 6;
const NOT_TYPING = /^(history|insertFromPaste|insertFromDrop)/;
const JOINS_HASHTAG = /^([^\s\p{P}]|[#＃@_·・])/u;

const list = byId("completions");
/** The hashtag that the list is for, as `hashtagAtCaret` gave it. */
let typing;
/** Each is `{tag, uses, hasRoomForSpace}`. */
let offered = [];
let chosenTag;

const complete = newestOnly(
  30,
  async (signal) => {
    if (!typing) return;
    const { before, prefix, after } = typing;
    const question = { prefix, ...asked(before + after), k: MOST_COMPLETIONS };
    const found = await post("complete", question, signal);
    const room = await measure(
      before + after,
      found.map(({ tag }) => tag),
      signal,
    );
    show(
      found
        .filter(({ tag }) => !objection(room, tag, JOINS_HASHTAG.test(after) ? 1 : 0))
        .map((one) => ({ ...one, hasRoomForSpace: !objection(room, one.tag, 1) })),
    );
    if (offered.length)
      announce(`${counted(offered.length, "completion")}. Arrow keys choose, Enter accepts.`);
  },
  () => show([]),
  list,
);

function show(completions) {
  offered = completions;
  list.replaceChildren(...offered.map(option));
  list.hidden = !offered.length;
  choose(offered.findIndex(({ tag }) => tag === chosenTag));
  if (list.hidden) return;
  const { offsetTop, offsetHeight, offsetLeft } = typing.mark;
  list.style.top = `${offsetTop + offsetHeight + 6}px`;
  list.style.left = `${Math.max(0, Math.min(offsetLeft, draft.offsetWidth - list.offsetWidth))}px`;
  list.scrollIntoView({ block: "nearest" });
}

function option(completion, at) {
  const attributes = { id: `completion-${at}`, role: "option", click: () => accept(completion) };
  const about = completion.uses ? counted(completion.uses, "use") : "new";
  return element("li", attributes, hashtag(completion.tag), element("small", {}, about));
}

/** -1 is none. */
function choose(at) {
  chosenTag = offered[at]?.tag;
  [...list.children].forEach((item, number) => (item.ariaSelected = number === at));
  if (chosenTag) draft.setAttribute("aria-activedescendant", list.children[at].id);
  else draft.removeAttribute("aria-activedescendant");
}

/** Only the # and what was typed up to the caret are replaced. */
function accept({ tag, hasRoomForSpace }) {
  if (!isCurrent()) return dismiss();
  const { before, prefix, after } = typing;
  const caret = before.length + 1 + prefix.length;
  const hasSpace = after.startsWith(" ");
  const endsWithSpace = hasSpace || (after ? JOINS_HASHTAG.test(after) : hasRoomForSpace);
  replace(before.length, caret + hasSpace, `#${tag}${endsWithSpace ? " " : ""}`);
  dismiss();
}

const isSamePlace = (one, other) =>
  one && other && one.before === other.before && one.after === other.after;
const isCurrent = () => isSamePlace(typing, hashtagAtCaret());

function dismiss() {
  if (!typing) return;
  typing = undefined;
  show([]);
  complete();
}

draft.addEventListener("input", ({ inputType }) => {
  const now = !NOT_TYPING.test(inputType) && hashtagAtCaret();
  if (!now) return dismiss();
  // Until the answer comes, what still applies stays, so that the list does not flicker.
  const applies = ({ tag }) => tag.toLowerCase().startsWith(now.prefix.toLowerCase());
  const kept = isSamePlace(typing, now) ? offered.filter(applies) : [];
  [typing, chosenTag] = [now, undefined];
  show(kept);
  complete();
});

draft.addEventListener("keydown", (event) => {
  if (!isCurrent()) return dismiss();
  if (event.isComposing || event.shiftKey) return;
  if (event.key === "Escape") return dismiss();
  const at = offered.findIndex(({ tag }) => tag === chosenTag);
  if (event.key === "ArrowDown" && offered.length) choose((at + 1) % offered.length);
  else if (event.key === "ArrowUp" && offered.length) choose((at > 0 ? at : offered.length) - 1);
  else if (["Enter", "Tab"].includes(event.key) && chosenTag) accept(offered[at]);
  else return;
  event.preventDefault();
});

list.onmousedown = (event) => event.preventDefault(); // The caret must stay in the draft.
document.addEventListener("selectionchange", () => isCurrent() || dismiss());
draft.addEventListener("blur", dismiss);
