// The hashtags that are used more than usual.

import { get, newestOnly } from "./api.js";
import { byId, counted, element, refill, say } from "./dom.js";
import { exploreButton } from "./tag.js";

const MOST_TRENDS = 12;
const note = byId("trending-note");

export const showTrending = newestOnly(
  0,
  async (signal) => {
    const trends = await get("trending", { k: MOST_TRENDS }, signal);
    refill(byId("trending"), trends.map(chip));
    say(note, trends.length ? "" : "No hashtag is used more than usual.");
  },
  (error) => say(note, error),
  byId("trends"),
);

function chip({ tag, uses }) {
  const button = exploreButton(tag, " ", element("small", {}, uses.toLocaleString("en")));
  button.ariaLabel += `, ${counted(uses, "use")}`;
  return element("li", {}, button);
}
