// The draft: its text, the marks behind its hashtags, and copying it.

import { notify } from "./dialogs.js";
import { announce, byId, element } from "./dom.js";
import { lasting } from "./memory.js";

// Looser than the service's own rule, which is enough to mark a hashtag and to begin completing it.
const HASHTAG = /(?<![\p{L}\p{N}&/])[#＃][\p{L}\p{M}\p{N}_\u200c\u200d]*/gu;

export const draft = byId("draft");
const [backdrop, copyButton] = ["backdrop", "copy"].map(byId);

/**
 * In a hashtag: its `prefix` up to the caret, the text `before` its # and `after` the caret, and
 * its `mark` in the backdrop. Letters after the caret may be the next word, so they are no part.
 */
export function hashtagAtCaret() {
  const { value, selectionStart: caret, selectionEnd } = draft;
  const found = [...value.matchAll(HASHTAG)];
  const at = found.findIndex(
    ({ index, 0: typed }) => index < caret && caret <= index + typed.length,
  );
  if (at < 0 || caret !== selectionEnd) return undefined;
  const start = found[at].index;
  return {
    before: value.slice(0, start),
    prefix: value.slice(start + 1, caret),
    after: value.slice(caret),
    mark: backdrop.children[at],
  };
}

export const hasHashtag = (tag) =>
  draft.value.match(HASHTAG)?.some((typed) => typed.slice(1).toLowerCase() === tag.toLowerCase());

/** The one way in which the page changes the text. */
export function replace(start, end, text) {
  withFocus(() => {
    draft.setSelectionRange(start, end);
    // Unlike assigning the value, this can be undone.
    document.execCommand("insertText", false, text);
  });
}

/** Commands act on what has the focus. On a phone, keeping it would bring up the keyboard. */
function withFocus(command) {
  const keepsFocus = document.activeElement === draft || !matchMedia("(pointer: coarse)").matches;
  draft.focus({ preventScroll: true });
  command();
  if (!keepsFocus) draft.blur();
}

function copy() {
  if (!draft.value) return notify("The draft is empty.");
  const { selectionStart, selectionEnd, selectionDirection } = draft;
  draft.select();
  // The clipboard API is withheld from a page that is served over plain HTTP to another machine.
  const isCopied = document.execCommand("copy");
  draft.setSelectionRange(selectionStart, selectionEnd, selectionDirection);
  if (!isCopied) return notify(new Error("The browser did not let the page copy the draft."));
  copyButton.textContent = "Copied ✓";
  announce("Copied the draft.");
}

/** A text in pieces, with each of its hashtags as `wrap` makes it. */
export function withHashtags(text, wrap) {
  const typed = text.match(HASHTAG) ?? [];
  return text.split(HASHTAG).flatMap((plain, at) => (typed[at] ? [plain, wrap(typed[at])] : plain));
}

function markHashtags() {
  const pieces = withHashtags(draft.value, (typed) => element("mark", {}, typed));
  backdrop.replaceChildren(...pieces, "\u200b"); // Or a last, empty line would have no height.
}

draft.addEventListener("input", () => {
  lasting.set("draft", draft.value);
  copyButton.textContent = "Copy";
  markHashtags();
});
copyButton.onclick = () => withFocus(copy);

// On a slow connection, typing may have begun before this ran.
draft.value ||= lasting.get("draft") ?? "";
lasting.set("draft", draft.value);
markHashtags();
