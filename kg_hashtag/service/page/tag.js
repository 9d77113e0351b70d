// One hashtag: its history and the graph around it.

import { go, place } from "./address.js";
import { get, health, newestOnly, pause } from "./api.js";
import { drawHistory } from "./chart.js";
import { byId, element, hashtag, percent, say, withoutHash } from "./dom.js";
import { Graph } from "./graph.js";
import { addToDraft } from "./room.js";
import { block, merge } from "./rules.js";

/** The service takes the shortest period of which this many hold the hashtag's life. */
const MOST_BARS = 60;

const card = byId("tag");
const [title, actions, used, note] = ["title", "actions", "used", "note"].map((part) =>
  byId(`tag-${part}`),
);
const graph = new Graph(byId("tag-graph"), "Related hashtags and concepts", {
  hashtag: "hashtag",
  concept: "concept",
  term: "word",
});
let opener;

export function openTag(tag) {
  if (!card.contains(document.activeElement)) opener = document.activeElement;
  go({ tag });
  title.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

export function exploreButton(tag, ...more) {
  const attributes = { class: "quiet", "aria-label": `Explore #${tag}`, click: () => openTag(tag) };
  return element("button", attributes, hashtag(tag), ...more);
}

export function showTag() {
  const { tag } = place();
  card.hidden = !tag;
  used.hidden = actions.hidden = true;
  graph.show([], []);
  say(note);
  if (tag) name(tag);
  fill(tag);
}

function name(tag) {
  title.replaceChildren(hashtag(tag));
  byId("tag-insert").onclick = () => addToDraft(tag);
  byId("tag-merge").onclick = () => merge(tag);
  byId("tag-block").onclick = () => block(tag);
}

const fill = newestOnly(
  0,
  async (signal, tag) => {
    if (!tag) return;
    const past = await get("history", { tag, count: MOST_BARS }, signal);
    actions.hidden = false;
    if (!past.uses) return say(note, "None of your posts has this hashtag.");
    used.hidden = false;
    name(past.tag);
    drawHistory(byId("tag-history"), past);
    await followGraph(tag, signal);
    if (document.activeElement === title) card.scrollIntoView({ block: "nearest" });
  },
  (error) => say(note, error),
  card,
);

/** The graph follows the posts after a moment: show what there is, and again when it is level. */
async function followGraph(tag, signal) {
  let drawn = null;
  const { revision } = await health(signal);
  for (;;) {
    const { graph: state, graph_revision } = await health(signal);
    const isBehind = state === "behind" && !(graph_revision >= revision);
    if (!isBehind || graph_revision !== drawn) await drawNeighbours(tag, signal);
    drawn = graph_revision;
    if (!isBehind) return;
    say(note, "The graph is catching up with the newest posts…");
    await pause(500);
  }
}

async function drawNeighbours(tag, signal) {
  const { nodes, edges } = await get("neighbours", { tag }, signal);
  const shares = new Map(
    edges.filter(({ source }) => source === nodes[0].id).map((edge) => [edge.target, edge.weight]),
  );
  const shown = nodes.map((node, at) => {
    if (node.kind !== "hashtag") return node;
    const label = `#${node.label}`;
    if (at === 0) return { ...node, label, isCentre: true };
    const about = shares.has(node.id)
      ? `in ${percent(shares.get(node.id))} of the posts with #${nodes[0].label}`
      : undefined;
    return { ...node, label, about, open: () => openTag(node.label) };
  });
  graph.show(shown, edges);
  say(note, nodes.length > 1 ? "" : "Nothing is known to go with this hashtag.");
}

byId("tag-close").onclick = () => {
  go({ tag: null });
  opener?.focus();
};
byId("lookup").onsubmit = (event) => {
  event.preventDefault();
  const tag = withoutHash(event.target.elements.tag.value);
  if (tag) openTag(tag);
};
