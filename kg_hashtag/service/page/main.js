// Starting the page, and asking again for what it shows when the posts or the address change.

import { address, place } from "./address.js";
import { get, health, newestOnly, service, tell } from "./api.js";
import "./clicks.js";
import "./completion.js";
import "./connection.js";
import { byId, counted, say } from "./dom.js";
import { showFiles } from "./files.js";
import { showHashtags } from "./hashtags.js";
import "./loading.js";
import { drawNetwork } from "./network.js";
import { offerAuthors, offerChoices } from "./options.js";
import { drawPerformance } from "./performance.js";
import { showRoom } from "./room.js";
import { showRules } from "./rules.js";
import { suggest } from "./suggestions.js";
import { showTag } from "./tag.js";
import { showTrending } from "./trending.js";

// The first network reads every post, which takes seconds in a large folder.
const MOST_POSTS_FOR_UNASKED_NETWORK = 50_000;
const PARTS_OF_VIEW = {
  write: [showRoom, suggest, drawNetwork, showTrending],
  hashtags: [showHashtags, drawPerformance, showRules],
};

/** The `stats` that the page shows. */
let shown;
let shownView = place().view;

function showView() {
  shownView = place().view;
  for (const show of PARTS_OF_VIEW[shownView] ?? []) show();
}

function showStats(stats) {
  const counts = [
    counted(stats.posts, "post"),
    counted(stats.distinct_tags, "hashtag"),
    counted(stats.authors, "author"),
  ];
  say(byId("stats"), stats.posts ? counts.join(" · ") : "No posts yet");
  byId("welcome").hidden = stats.posts > 0;
  const isSmall = stats.posts <= MOST_POSTS_FOR_UNASKED_NETWORK;
  if (!shown || !isSmall) byId("network").open = isSmall;
  showFiles((shown = stats));
}

const refresh = newestOnly(
  0,
  async (signal) => {
    const [choices, stats] = await Promise.all([
      get("choices", {}, signal),
      get("stats", {}, signal),
      offerAuthors(signal),
    ]);
    offerChoices(choices);
    showStats(stats);
    showView();
    showTag();
  },
  (error) => say(byId("stats"), error),
  document.querySelector("header"),
);

// Someone who comes back to the page may have loaded posts, or restarted the service, elsewhere.
const catchUp = newestOnly(
  0,
  async (signal) => {
    if (shown && (await health(signal)).revision !== shown.revision) tell("changed");
  },
  (error) => say(byId("stats"), error),
);

service.addEventListener("changed", () => refresh());
address.addEventListener("moved", () => {
  if (place().view !== shownView) showView();
  showTag();
});
addEventListener("focus", () => catchUp());

const [, collection] = location.pathname.match(/\/c\/([^/]+)\/$/) ?? [];
if (collection) {
  say(byId("collection"), collection);
  document.title = `${collection} · ${document.title}`;
}
refresh();
