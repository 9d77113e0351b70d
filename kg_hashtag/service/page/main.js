// Starting the page, and what it says of the posts as a whole.

import { get } from "./api.js";
import "./completion.js";
import { byId, counted, element, hashtag, say } from "./dom.js";
import { acceptFiles } from "./loading.js";
import { drawNetwork } from "./network.js";
import { drawPerformance } from "./performance.js";
import { offerChoices, suggest } from "./suggestions.js";
import { openTag, showTag } from "./tag.js";

// The first network reads every post, which holds up suggestions for seconds in a large folder.
const MOST_POSTS_FOR_UNASKED_NETWORK = 50_000;

const showTrouble = (error) => say(byId("stats"), error);

async function showPosts() {
  const [stats, trends] = await Promise.all([get("stats"), get("trending", { k: 12 })]);
  const counts = [
    counted(stats.posts, "post"),
    counted(stats.distinct_tags, "hashtag"),
    counted(stats.authors, "author"),
  ];
  say(byId("stats"), stats.posts ? counts.join(" · ") : "No posts yet");
  byId("welcome").hidden = stats.posts > 0;
  byId("network").open = stats.posts <= MOST_POSTS_FOR_UNASKED_NETWORK;
  drawNetwork();
  byId("performance").hidden = !stats.posts;
  drawPerformance();
  byId("trending").replaceChildren(...trends.map(chip));
  say(byId("trending-note"), trends.length ? "" : "No hashtag is used more than usual.");
}

function chip({ tag, uses }) {
  const attributes = {
    "aria-label": `Explore #${tag}, ${counted(uses, "use")}`,
    click: () => openTag(tag),
  };
  return element(
    "li",
    {},
    element("button", attributes, hashtag(tag), element("small", {}, uses.toLocaleString("en"))),
  );
}

function refresh() {
  showPosts().catch(showTrouble);
  suggest();
  showTag();
}

get("choices").then((choices) => {
  offerChoices(choices);
  acceptFiles(choices.max_upload_bytes, refresh);
  for (const id of ["draft", "author", "platform", "new", "method"])
    byId(id).addEventListener("input", () => suggest());
  byId("draft").addEventListener("input", () => drawNetwork());
  byId("network").addEventListener("toggle", () => drawNetwork());
  refresh();
}, showTrouble);
