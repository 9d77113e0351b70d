// Taking files, dropped or chosen, and showing them load.

import { upload } from "./api.js";
import { byId, counted, items, say } from "./dom.js";

const SHOWN_PROBLEMS = 5;
const OWN_POSTS = "If those are your own, kg-hashtag load --include-restricted takes them.";
const [card, status, bar, notes, options] = ["", "-status", "-progress", "-notes", "-options"].map(
  (part) => byId(`loading${part}`),
);

export function acceptFiles(maxBytes, onLoaded) {
  let queue = Promise.resolve();
  const take = (files, chosen = {}) => {
    const waiting = [...files];
    queue = queue.then(async () => {
      const earlier = [];
      while (waiting.length && (await load(waiting[0], chosen, maxBytes, earlier))) waiting.shift();
      onLoaded();
    });
    options.onsubmit = (event) => {
      event.preventDefault();
      take(waiting, Object.fromEntries([...new FormData(options)].filter(([, value]) => value)));
    };
  };

  const picker = byId("file");
  for (const button of document.querySelectorAll("[data-choose-file]"))
    button.onclick = () => picker.click();
  picker.onchange = () => {
    take(picker.files);
    picker.value = "";
  };
  byId("loading-close").onclick = () => (card.hidden = true);

  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop-cover").hidden = type !== "dragover";
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
}

/** Tell whether the file loaded. `earlier` collects what is to be said of the files of one drop. */
async function load(file, chosen, maxBytes, earlier) {
  card.hidden = bar.hidden = false;
  options.hidden = true;
  notes.replaceChildren(...items(earlier));
  card.scrollIntoView({ block: "nearest" });
  showProgress(file, "Sending", 0);
  try {
    if (file.size > maxBytes) {
      throw new Error(
        `${file.name} is over the limit of ${maxBytes / 2 ** 20} MiB. Use kg-hashtag load.`,
      );
    }
    const report = await upload(file, chosen, (stage, share) => showProgress(file, stage, share));
    const [summary, ...details] = described(file, report);
    say(status, summary);
    notes.prepend(...items(details));
    earlier.push(summary, ...details);
    return true;
  } catch (error) {
    say(status, error);
    options.hidden = file.size > maxBytes;
    return false;
  } finally {
    bar.hidden = true;
  }
}

function showProgress(file, stage, share) {
  const text = `${stage} ${file.name}…`;
  if (status.textContent !== text) say(status, text);
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value");
}

function described(file, report) {
  const { posts, tagged, distinct_tags, added, skipped, problems, undated, future } = report;
  const noDates =
    undated === posts ? "Found no dates." : `Without a date: ${counted(undated, "post")}.`;
  const reasons = Object.entries(skipped).map(([reason, count]) => `${reason} (${count})`);
  return [
    `Loaded ${file.name}: ${counted(posts, "post")}, ${added.toLocaleString("en")} new.` +
      ` ${tagged.toLocaleString("en")} tagged, with ${counted(distinct_tags, "different hashtag")}.`,
    ...report.layouts.slice(0, SHOWN_PROBLEMS).map(({ layout, fields }) => {
      const parts = Object.entries(fields).map(([part, path]) => `${part} from “${path}”`);
      return `Layout: ${layout}; ${parts.join(", ")}.`;
    }),
    ...(reasons.length ? [`Left out: ${reasons.join(", ")}.`] : []),
    ...(skipped["followers only"] || skipped["not public"] ? [OWN_POSTS] : []),
    ...(undated ? [noDates] : []),
    ...(future
      ? [`Dated in the future, and not counted until then: ${counted(future, "post")}.`]
      : []),
    ...problems
      .slice(0, SHOWN_PROBLEMS)
      .map(({ file, line, detail }) => `${file}${line ? `, line ${line}` : ""}: ${detail}`),
  ];
}
