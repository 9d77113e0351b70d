// The options under the draft: what they offer, what they remember, and the question they make.

import { get, newestOnly } from "./api.js";
import { byId, counted, element, option, refill } from "./dom.js";
import { draft } from "./editor.js";
import { lasting } from "./memory.js";

const MOST_AUTHORS = 100;

export const options = byId("options");
const { author, platform, method, unlikely } = options.elements;
const fields = [...options.elements];

/** What the verbs need to know of the draft. */
export const asked = (text = draft.value) => ({
  text: text.toWellFormed(),
  author: author.value.trim() || null,
});

export const question = () => ({
  ...asked(),
  platform: platform.value || null,
  new: options.elements.new.value !== "no",
  method: method.value || null,
  min_score: unlikely.value ? 0 : null,
});

export function offerChoices({ methods, default_method, platform_names }) {
  const { [default_method]: _, ...others } = methods;
  const described = ([name, summary]) => option(name, `${name}: ${summary}`);
  const platforms = Object.entries(platform_names).map((entry) => option(...entry));
  refill(platform, [option("", "any"), ...platforms]);
  refill(method, [
    option("", `${default_method} (the most accurate)`),
    element("optgroup", { label: "For research" }, ...Object.entries(others).map(described)),
  ]);
  [platform, method].forEach(restore);
}

function restore(field) {
  const kept = lasting.get(field.name);
  if (kept === null) return;
  lasting.set(field.name, kept); // From now on it is this tab's own.
  field.value = kept;
  if (field.selectedIndex < 0) field.selectedIndex = 0;
  // An option that changes the suggestions should not be forgotten behind a fold.
  if (field.value && field.closest("details")) field.closest("details").open = true;
}

/** Offer the known authors. The only one is chosen, until the person makes a choice. */
export async function offerAuthors(signal) {
  const known = await listAuthors("", signal);
  if (lasting.get("author") === null) author.value = known.length === 1 ? known[0].name : "";
}

async function listAuthors(containing, signal) {
  const known = await get("authors", { k: MOST_AUTHORS, containing }, signal);
  const entry = ({ name, tagged_posts }) => option(name, counted(tagged_posts, "tagged post"));
  refill(byId("authors"), known.map(entry));
  return known;
}

// The name can still be typed if this fails.
const narrowAuthors = newestOnly(100, (signal) => listAuthors(author.value, signal), console.warn);

author.addEventListener("input", () => narrowAuthors());
options.addEventListener("input", ({ target }) => lasting.set(target.name, target.value));
options.onsubmit = (event) => event.preventDefault();
fields.forEach(restore);
