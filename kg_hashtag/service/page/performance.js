// Hashtags by how their posts did: a table, with each interval drawn against the usual 50%.

import { get, newestOnly } from "./api.js";
import { byId, counted, element, percent, refill, say } from "./dom.js";
import { exploreButton } from "./tag.js";

const MOST_HASHTAGS = 10;

const [table, note, measure] = ["table", "note", "measure"].map((part) =>
  byId(`performance-${part}`),
);

export const drawPerformance = newestOnly(
  0,
  async (signal) => {
    const found = await get("performance", { k: MOST_HASHTAGS, measure: measure.value }, signal);
    table.hidden = !found.hashtags.length;
    table.caption.textContent =
      `How often a hashtag's posts got more ${found.measure} than the same author's posts of ` +
      `about that time. Of ${counted(found.tested, "hashtag")}, these have the most evidence.`;
    refill(table.tBodies[0], found.hashtags.map(row));
    say(note, found.note);
  },
  (error) => {
    table.hidden = true;
    say(note, error);
  },
  byId("performance"),
);

function row({ tag, posts, beats, low, high, verdict }) {
  const range = `${percent(low)} to ${percent(high)}`;
  const drawn = { class: "interval", title: range, "--low": low, "--high": high, "--beats": beats };
  return element(
    "tr",
    { class: verdict },
    element("th", { scope: "row" }, exploreButton(tag)),
    element("td", {}, posts.toLocaleString("en")),
    element("td", {}, percent(beats)),
    element("td", {}, element("div", drawn, element("span", { class: "unseen" }, range))),
    element("td", {}, verdict),
  );
}

measure.onchange = () => drawPerformance();
