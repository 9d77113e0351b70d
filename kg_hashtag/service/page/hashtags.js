// The list of one's hashtags, each with its trend and how its posts did.

import { get, newestOnly } from "./api.js";
import { action, byId, counted, element, percent, refill, say } from "./dom.js";
import { block, merge } from "./rules.js";
import { exploreButton } from "./tag.js";

const [FIRST_ROWS, MOST_ROWS] = [25, 1000];
const ARROWS = { rising: "↗", steady: "→", falling: "↘", quiet: "·" };

const [table, note, filters, moreButton] = ["table", "note", "filters", "more"].map((part) =>
  byId(`hashtags-${part}`),
);
let wanted = FIRST_ROWS;

export const showHashtags = newestOnly(
  100,
  async (signal) => {
    const query = Object.fromEntries(new FormData(filters));
    const found = await get("hashtags", { ...query, k: wanted }, signal);
    refill(table.tBodies[0], found.map(row));
    table.hidden = !found.length;
    moreButton.hidden = found.length < wanted || wanted === MOST_ROWS;
    if (found.length) say(note, found.length === MOST_ROWS ? "Use “Find” for the others." : "");
    else if (query.containing) say(note, "No hashtag of yours has those letters.");
    else say(note, "The hashtags of your posts appear here, once you load some.");
  },
  (error) => say(note, error),
  byId("hashtags"),
);

function row({ tag, uses, trend, performance }) {
  const arrow = trend && element("span", { class: "arrow", "aria-hidden": true }, ARROWS[trend]);
  const likes = performance && `${percent(performance.beats)} ${performance.verdict}`;
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, exploreButton(tag)),
    element("td", {}, counted(uses, "use")),
    trend ? element("td", { "data-trend": trend }, arrow, trend) : unknown(),
    likes ? element("td", { class: performance.verdict }, likes) : unknown(),
    element(
      "td",
      { class: "actions" },
      action("Merge", `#${tag}`, () => merge(tag)),
      action("Block", `#${tag}`, () => block(tag)),
    ),
  );
}

const unknown = () => element("td", {}, "–");

filters.onsubmit = (event) => event.preventDefault();
filters.oninput = () => {
  wanted = FIRST_ROWS;
  showHashtags();
};
moreButton.onclick = () => {
  wanted = Math.min(4 * wanted, MOST_ROWS);
  showHashtags();
};
