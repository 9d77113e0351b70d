// Taking a calendar, showing its captions, and giving it back. Each change of an option asks again.

import { get, newestOnly, send, service } from "./api.js";
import { action, announce, byId, counted, element, hashtag, items, option, say } from "./dom.js";
import { asked } from "./options.js";
import { inPageWords } from "./wording.js";

const MOST_MIB = 16;
const TYPING_MILLISECONDS = 200;
const SHOWN_PROBLEMS = 5;

const [section, picker, status] = ["calendar", "calendar-file", "calendar-status"].map(byId);
const part = (name) => byId(`calendar-${name}`);

/** The chosen file's `name` and `bytes`. */
let chosen;

async function take([file, ...others]) {
  if (!file) return;
  try {
    if (others.length) throw new Error("Choose one calendar at a time.");
    if (file.size > MOST_MIB * 2 ** 20)
      throw new Error(`${file.name} is over ${MOST_MIB} MiB. Split it, or save it as CSV.`);
    // Read once: a browser refuses to read a file again after it was saved anew.
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. Choose a spreadsheet, not a folder.`);
    });
    chosen = { name: file.name, bytes };
  } catch (error) {
    return say(status, error);
  }
  showForms();
  ask();
}

/** What is wanted stays from one file to the next. How to read a file does not. */
function showForms() {
  const fresh = byId("calendar-template").content.cloneNode(true);
  const wishes = part("wishes");
  if (wishes) fresh.getElementById(wishes.id).replaceWith(wishes);
  else fresh.querySelector("[name=author]").value = asked().author ?? "";
  part("work").replaceChildren(fresh);
}

function ask() {
  if (!chosen) return;
  withdrawDownload();
  say(status, `Finding hashtags for ${chosen.name}…`);
  fill();
}

const fill = newestOnly(
  TYPING_MILLISECONDS,
  async (signal) => {
    const { platform_names } = await get("choices", {}, signal);
    offer(part("wishes").elements.platform, Object.entries(platform_names));
    const answers = ["wishes", "reading"].flatMap((form) => [...new FormData(part(form))]);
    const query = new URLSearchParams(answers.filter(([, value]) => value.trim()));
    query.set("name", chosen.name);
    const request = { method: "POST", headers: { Accept: "application/json" }, body: chosen.bytes };
    const response = await send(`calendar?${query}`, { ...request, signal });
    const calendar = await response.json();
    if (!signal.aborted) show(calendar, platform_names);
  },
  showFailure,
  section,
);

function show({ rows, problems, columns, name, content }, platformNames) {
  const tagged = rows.filter(({ suggestions }) => suggestions.length).length;
  const toCheck = rows.filter(({ note }) => note).length + problems.length;
  const summary = `${chosen.name}: hashtags for ${tagged} of ${counted(rows.length, "draft")}.`;
  say(status, toCheck ? `${summary} ${counted(toCheck, "row")} to check.` : summary);
  part("problems").replaceChildren(...items(linesOf(problems)));
  part("rows").replaceChildren(...rows.map((row) => entry(row, platformNames)));
  offerColumns(columns);

  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(part("download"), { href, download: name, textContent: `Download ${name}` });
  part("result").hidden = false;
}

function showFailure(error) {
  say(status, error);
  offerColumns(error.columns ?? []);
  part("result").hidden = true;
  part("reading").closest("details").open = true;
}

/** So that the file never differs from the options that are shown. */
function withdrawDownload() {
  URL.revokeObjectURL(part("download").href);
  part("download").removeAttribute("href");
}

function linesOf(problems) {
  const lines = problems
    .slice(0, SHOWN_PROBLEMS)
    .map(({ line, detail }) => `No hashtags${line ? ` for line ${line}` : ""}: ${detail}`);
  const others = problems.length - lines.length;
  return [...lines.map(inPageWords), ...(others ? [`And ${others} more.`] : [])];
}

function entry({ draft, place, platforms, suggestions, caption, note }, platformNames) {
  const names = platforms.map((key) => platformNames[key]).join(", ");
  const added = suggestions.flatMap(({ tag }) => [" ", hashtag(tag)]);
  const explained = suggestions.filter(({ reasons }) => reasons.length);
  const reasons = explained.map(({ tag, reasons }) => `#${tag}: ${reasons.join(" ")}`);
  const text = element("p", { class: "caption", dir: "auto" }, draft.text.trimEnd(), ...added);
  return element(
    "li",
    {},
    element("p", { class: "hint" }, element("b", {}, names), element("span", {}, place)),
    element(
      "div",
      {},
      text,
      element("p", { class: "note trouble" }, note),
      element("ul", { class: "notes" }, ...items(reasons)),
    ),
    caption && action("Copy", `the caption of ${place}`, (event) => copy(caption, text, event)),
  );
}

/** By selecting it, since a page on plain HTTP has no `navigator.clipboard`. */
function copy(caption, shown, { currentTarget: button }) {
  const put = (event) => {
    event.preventDefault();
    event.clipboardData.setData("text/plain", caption);
  };
  getSelection().selectAllChildren(shown);
  document.addEventListener("copy", put);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", put);
  if (!isCopied) return announce("The caption is selected. Copy it with the browser's command.");
  getSelection().removeAllRanges();
  button.textContent = "Copied ✓";
  announce("Copied the caption.");
}

/** A later refusal, as of a date, names no columns. Those that were offered then stay. */
function offerColumns(columns) {
  if (!columns.length) return;
  const choices = columns.map((name) => [name]);
  for (const select of part("reading").querySelectorAll("[name$=_column]")) {
    offer(select, choices);
    select.parentElement.hidden = false;
  }
}

/** Adds those of the `[value, text]` that it lacks, so that a choice stays. */
function offer(select, choices) {
  const present = new Set([...select.options].map(({ value }) => value));
  select.append(...choices.filter(([value]) => !present.has(value)).map((one) => option(...one)));
}

part("choose").onclick = () => picker.click();
picker.onchange = () => {
  take([...picker.files]);
  picker.value = "";
};
part("work").oninput = ask;
part("work").onsubmit = (event) => event.preventDefault();
service.addEventListener("changed", ask);

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (section.hidden || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    section.classList.toggle("receiving", type === "dragover");
    if (type === "drop") take([...event.dataTransfer.files]);
  });
}
