// Hashtags for the draft, each with its confidence and reasons.

import { newestOnly, post } from "./api.js";
import { announce, byId, counted, element, hashtag, items, say } from "./dom.js";
import { asked, insert } from "./editor.js";
import { openTag } from "./tag.js";

const KINDS = {
  topic: "Used before, and about this draft",
  habit: "The author adds it whatever the post says",
  new: "In none of the posts",
};
const note = byId("suggestions-note");
let scoresAreChances;

export function offerChoices({ methods, default_method, platforms }) {
  const method = byId("method");
  for (const [name, title] of Object.entries(methods))
    method.append(element("option", { title }, name));
  method.value = default_method;
  scoresAreChances = () => method.value === default_method;
  byId("platform").append(...platforms.map((name) => element("option", {}, name)));
}

export const suggest = newestOnly(
  120,
  async (signal) => {
    const question = {
      ...asked(),
      method: byId("method").value,
      platform: byId("platform").value || null,
      new: byId("new").value === "true",
    };
    if (!question.text.trim()) return show([], "Suggestions appear here as you write.");
    const found = await post("suggest", { ...question, explain: true }, signal);
    show(found, found.length ? "" : await post("why-no-suggestions", question, signal));
    announce(
      found.length
        ? `${counted(found.length, "suggestion")}, first #${found[0].tag}.`
        : note.textContent,
    );
  },
  (error) => show([], error),
);

function show(suggestions, remark) {
  byId("suggestions").replaceChildren(...suggestions.map((one) => row(one, suggestions[0].score)));
  say(note, remark);
}

function row({ tag, score, reasons, kind }, best) {
  return element(
    "li",
    {},
    element(
      "button",
      { class: "insert", "aria-label": `Add #${tag}`, click: () => insert(tag) },
      hashtag(tag),
    ),
    element("span", { class: `kind ${kind}`, title: KINDS[kind] }, kind),
    scoresAreChances()
      ? confidence("Confidence", score, score < 0.01 ? "<1%" : `${Math.round(100 * score)}%`)
      : confidence(
          "Score",
          score / best,
          score.toLocaleString("en", { maximumSignificantDigits: 2 }),
        ),
    element(
      "button",
      { class: "quiet", "aria-label": `Explore #${tag}`, click: () => openTag(tag) },
      "Explore",
    ),
    element("ul", { class: "notes" }, ...items(reasons)),
  );
}

function confidence(name, share, figure) {
  return element(
    "span",
    { class: "confidence", title: name },
    element("span", { class: "gauge", "--share": `${100 * share}%` }),
    element("span", { class: "unseen" }, name),
    element("span", { class: "figure" }, figure),
  );
}
