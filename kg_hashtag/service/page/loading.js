// Taking files, dropped or chosen, and loading each in turn. A reload finds them again.

import { place } from "./address.js";
import { get, Outage, pause, refusal, tell, upload } from "./api.js";
import { byId } from "./dom.js";
import { LoadRow } from "./load-row.js";
import { ofTab } from "./memory.js";

const POLL_MILLISECONDS = 500;

/** The names of the files whose outcome has not been shown, by their uploads' tickets. */
const unfinished = JSON.parse(ofTab.get("loads") ?? "{}");
const saveUnfinished = () => ofTab.set("loads", JSON.stringify(unfinished));
let queue = Promise.resolve();

function take(files) {
  for (const file of files) {
    const row = new LoadRow(file.name, (options) => enqueue(file, options, row));
    enqueue(file, {}, row);
  }
}

function enqueue(file, options, row) {
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
  unfinished[ticket] = file.name;
  saveUnfinished();
  row.showProgress("Waiting to load", 0);
  queue = queue.then(() => settle(ticket, row, load(file, { ...options, ticket }, row)));
}

async function load(file, options, row) {
  const { max_upload_bytes, formats } = await get("choices");
  row.offerFormats(formats);
  if (file.size > max_upload_bytes) {
    const limit = `${max_upload_bytes / 2 ** 20} MiB`;
    throw new Error(`${file.name} is over the service's limit of ${limit}. Split it, or zip it.`);
  }
  const last = await upload(file, options, (stage, share) => row.showProgress(stage, share));
  return last.report || last.failure ? last : follow(options.ticket, row);
}

/** Ask after an upload whose connection is gone. If it arrived whole, the service carries on. */
async function follow(ticket, row) {
  for (;;) {
    await pause(POLL_MILLISECONDS);
    try {
      const state = await get("loading", { ticket });
      if (state.report || state.failure) return state;
      row.showProgress("Reading", state.done / state.total);
    } catch (error) {
      if (error instanceof Outage) continue;
      throw new Error(`${row.name} was cut off. Load it again; if it is a folder, zip it first.`);
    }
  }
}

async function settle(ticket, row, outcome) {
  try {
    const { report, failure } = await outcome;
    if (failure) throw refusal(failure);
    row.showReport(report);
  } catch (error) {
    row.showFailure(error);
  }
  delete unfinished[ticket];
  saveUnfinished();
  tell("changed");
}

for (const [ticket, name] of Object.entries(unfinished)) {
  const row = new LoadRow(name);
  row.showProgress("Reading", NaN);
  settle(ticket, row, follow(ticket, row));
}

const picker = byId("file");
for (const button of document.querySelectorAll("[data-choose-file]"))
  button.onclick = () => picker.click();
picker.onchange = () => {
  take(picker.files);
  picker.value = "";
};

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    // The calendar takes what is dropped on it.
    if (!event.dataTransfer.types.includes("Files") || place().view === "calendar") return;
    event.preventDefault();
    byId("drop-cover").hidden = type !== "dragover";
    if (type === "drop") take(event.dataTransfer.files);
  });
}
