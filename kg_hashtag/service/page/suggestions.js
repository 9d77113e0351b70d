// Hashtags for the draft, each with its kind, confidence and reasons.

import { newestOnly, post } from "./api.js";
import { action, announce, byId, counted, element, hashtag, percent, refill, say } from "./dom.js";
import { draft, withHashtags } from "./editor.js";
import { options, question } from "./options.js";
import { addToDraft, measure, objection, spacesAfter } from "./room.js";
import { block } from "./rules.js";
import { openTag } from "./tag.js";
import { inPageWords } from "./wording.js";

const KINDS = {
  topic: "used before, and about this draft",
  habit: "the author adds it whatever the post says",
  new: "in none of the posts",
};
const note = byId("suggestions-note");

export const suggest = newestOnly(
  120,
  async (signal) => {
    const asked = question();
    if (!asked.text.trim()) return show([], "Suggestions appear here as you write.");
    const found = await post("suggest", { ...asked, explain: true }, signal);
    if (!found.length)
      return show([], inPageWords(await post("why-no-suggestions", asked, signal)));

    // The service fits them to the draft without the blanks at its end, but here those stay.
    const tags = found.map(({ tag }) => tag);
    const room = await measure(asked.text, tags, signal);
    const fitting = found.filter(({ tag }) => !objection(room, tag, spacesAfter(asked.text)));
    show(fitting, fitting.length ? "" : "No hashtag fits after the blanks at the draft's end.");
  },
  (error) => show([], error),
  byId("suggested"),
);

function show(suggestions, remark) {
  const [best] = suggestions;
  const rows = suggestions.map((one) => row(one, best.score));
  const keys = Object.keys(KINDS)
    .filter((kind) => suggestions.some((one) => one.kind === kind))
    .map((kind) => element("li", {}, badge(kind), ` ${KINDS[kind]}`));
  refill(byId("suggestions"), rows);
  refill(byId("suggestions-kinds"), keys);
  say(note, remark);
  announce(best ? `${counted(rows.length, "suggestion")}, first #${best.tag}.` : note.textContent);
}

const badge = (kind) => element("span", { class: `kind ${kind}` }, kind);

function row({ tag, score, reasons, kind }, best) {
  const adding = { class: "insert", "aria-label": `Add #${tag}`, click: () => addToDraft(tag) };
  return element(
    "li",
    {},
    element("span", { class: "subject" }, element("button", adding, hashtag(tag)), badge(kind)),
    // Only the default method's scores are chances.
    question().method
      ? gauge("Score", score / best, score.toLocaleString("en", { maximumSignificantDigits: 2 }))
      : gauge("Confidence", score, score < 0.01 ? "<1%" : percent(score)),
    element(
      "span",
      { class: "actions" },
      action("Explore", `#${tag}`, () => openTag(tag)),
      action("Block", `#${tag}`, () => block(tag)),
    ),
    element("ul", { class: "notes" }, ...reasons.map(reason)),
  );
}

function reason(sentence) {
  const unbroken = (typed) => element("bdi", { class: "tag" }, typed);
  return element("li", { dir: "auto" }, ...withHashtags(sentence, unbroken));
}

function gauge(name, share, figure) {
  return element(
    "span",
    { class: "confidence", title: name },
    element("span", { class: "gauge", "--share": percent(share) }),
    element("span", { class: "unseen" }, name),
    element("span", { class: "figure" }, figure),
  );
}

for (const source of [draft, options]) source.addEventListener("input", () => suggest());
