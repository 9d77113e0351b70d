// One file's place on the page: its progress, then its report or refusal, and its own retry form.

import { Outage } from "./api.js";
import { byId, counted, items, option, say } from "./dom.js";
import { inPageWords, OWN_POSTS } from "./wording.js";

const SHOWN_PROBLEMS = 5;

export class LoadRow {
  #row = byId("load-template").content.firstElementChild.cloneNode(true);
  #part = (selector) => this.#row.querySelector(selector);
  #form = this.#part("form");
  #canRetry;

  /** `retry` is given the form's answers. After a reload the file is gone, and there is none. */
  constructor(name, retry = undefined) {
    [this.name, this.#canRetry] = [name, Boolean(retry)];
    this.#row.ariaLabel = name;
    this.#part("progress").ariaLabel = `Progress of ${name}`;
    this.#part(".close").ariaLabel = `Dismiss ${name}`;
    this.#part(".close").onclick = () => this.#row.remove();
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#row.focus(); // The form is about to be hidden.
      retry(Object.fromEntries([...new FormData(this.#form)].filter(([, value]) => value)));
    };
    byId("loads").append(this.#row);
    this.#row.scrollIntoView({ block: "nearest" });
  }

  /** A `share` that is no number below 1 shows as a bar without an end. */
  showProgress(stage, share) {
    this.#show("working", `${stage} ${this.name}…`);
    if (share < 1) this.#part("progress").value = share;
    else this.#part("progress").removeAttribute("value");
  }

  showReport(report) {
    const { posts, added, tagged, distinct_tags, layouts } = report;
    const summary =
      `Loaded ${this.name}: ${counted(posts, "post")}, ${added.toLocaleString("en")} new. ` +
      `${tagged.toLocaleString("en")} tagged, with ${counted(distinct_tags, "different hashtag")}.`;
    this.#show("loaded", summary, remarksOn(report));
    this.#offerColumns(layouts.flatMap(({ columns }) => columns));
  }

  showFailure(error) {
    this.#show("failed", error instanceof Outage ? this.#notSent(error) : error);
    this.#offerColumns(error.columns ?? []);
    // The message names the controls that would help.
    for (const label of this.#form.querySelectorAll("label")) {
      const name = `“${label.firstChild.textContent.trim()}”`;
      label.classList.toggle("wanted", inPageWords(error.message).includes(name));
    }
  }

  offerFormats(formats) {
    offer(this.#form.elements.format, formats);
  }

  #notSent = (outage) => new Error(`${this.name} was not loaded. ${outage.message}`);

  #show(state, note, remarks = []) {
    const [status, retry] = [this.#part("[role=status]"), this.#part("details")];
    if (status.textContent !== note) say(status, note);
    this.#part(".notes").replaceChildren(...items(remarks));
    this.#part("progress").hidden = state !== "working";
    this.#part(".close").hidden = state === "working";
    retry.hidden = state === "working" || !this.#canRetry;
    retry.open = state === "failed";
  }

  /** A later refusal, as of a date, names no columns. Those that were offered then stay. */
  #offerColumns(columns) {
    if (!columns.length) return;
    for (const select of this.#form.querySelectorAll("[name$=_column]")) {
      offer(select, new Set(columns));
      select.parentElement.hidden = false;
    }
  }
}

/** The first option stays, and so does the choice. */
function offer(select, values) {
  const chosen = select.value;
  select.replaceChildren(select.options[0], ...[...values].map((value) => option(value)));
  select.value = chosen;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

function remarksOn({ posts, skipped, problems, undated, future, layouts }) {
  const reasons = Object.entries(skipped).map(([reason, count]) => `${reason} (${count})`);
  return [
    ...layouts.slice(0, SHOWN_PROBLEMS).map(({ layout, fields }) => {
      const parts = Object.entries(fields).map(([part, path]) => `${part} from “${path}”`);
      return `Layout: ${layout}; ${parts.join(", ")}.`;
    }),
    reasons.length && `Left out: ${reasons.join(", ")}.`,
    (skipped["followers only"] || skipped["not public"]) &&
      `If those are your own, choose ${OWN_POSTS} under “Read it another way”.`,
    undated &&
      (undated === posts ? "Found no dates." : `Without a date: ${counted(undated, "post")}.`),
    future && `Dated in the future, and not counted until then: ${counted(future, "post")}.`,
    ...problems.slice(0, SHOWN_PROBLEMS).map(({ file, line, detail }) => {
      const place = [file, line && `line ${line}`].filter(Boolean).join(", ");
      return [place, inPageWords(detail)].filter(Boolean).join(": ");
    }),
  ].filter(Boolean);
}
