// Building elements. Strings only ever become text nodes, so a post cannot become markup.

import { inPageWords } from "./wording.js";

export const byId = (id) => document.getElementById(id);

export const element = (...parts) => build("http://www.w3.org/1999/xhtml", ...parts);
export const shape = (...parts) => build("http://www.w3.org/2000/svg", ...parts);

/** Among the attributes, a function is an event listener and `--name` is a CSS variable. */
function build(namespace, name, attributes = {}, ...children) {
  const built = document.createElementNS(namespace, name);
  set(built, attributes);
  built.append(...children);
  return built;
}

export function set(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") target.addEventListener(name, value);
    else if (name.startsWith("--")) target.style.setProperty(name, value);
    else target.setAttribute(name, value);
  }
}

/** Replace a list's items, unless they are the same, and keep the focus on the same control. */
export function refill(holder, children) {
  const old = [...holder.children];
  if (old.length === children.length && old.every((one, at) => one.isEqualNode(children[at])))
    return;
  const focused = holder.contains(document.activeElement) && document.activeElement.ariaLabel;
  holder.replaceChildren(...children);
  if (focused) holder.querySelector(`[aria-label="${CSS.escape(focused)}"]`)?.focus();
}

/** Show a sentence, or an error's message. */
export function say(target, note = "") {
  target.textContent = note instanceof Error ? inPageWords(note.message) : note;
  target.classList.toggle("trouble", note instanceof Error);
}

export const announce = (text) => say(byId("announcement"), text);
export const hashtag = (tag) => element("bdi", { class: "tag" }, `#${tag}`);
export const withoutHash = (typed) => typed.trim().replace(/^[#＃]/, "");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const items = (lines) => lines.map((line) => element("li", { dir: "auto" }, line));
export const option = (value, text = value) => element("option", { value }, text);

/** A small button in a list. A screen reader also hears what it acts on. */
export const action = (verb, subject, click) =>
  element("button", { class: "quiet", "aria-label": `${verb} ${subject}`, click }, verb);
