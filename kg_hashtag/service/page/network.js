// The concepts of the draft, and the relations among them.

import { newestOnly, post } from "./api.js";
import { byId, say } from "./dom.js";
import { draft } from "./editor.js";
import { Graph } from "./graph.js";

const MOST_NODES = 28;
const KINDS = { original: "original", added: "concept", liaison: "term" };

const note = byId("network-note");
const graph = new Graph(byId("network-graph"), "Semantic network", {
  original: "in the draft",
  concept: "related concept",
  term: "links two others",
});

export const drawNetwork = newestOnly(
  400,
  async (signal) => {
    const text = draft.value.toWellFormed();
    if (!byId("network").open) return;
    if (!text.trim()) return show([], [], "The draft's concepts appear here as you write.");
    const { nodes, edges } = await post("network", { text }, signal);
    const shown = heaviest(nodes, edges);
    const remark =
      shown.length < nodes.length ? `The main ${shown.length} of ${nodes.length} concepts.` : "";
    show(shown, edges, nodes.length ? remark : "No concept was found in the draft.");
  },
  (error) => show([], [], error),
  byId("network"),
);

/** The draft's own words, then outwards along the relations, so that nothing added floats free. */
function heaviest(nodes, edges) {
  const ranked = nodes.toSorted((a, b) => b.weight - a.weight);
  const kept = new Set(ranked.filter(({ role }) => role === "original").slice(0, MOST_NODES));
  const neighbours = (node) =>
    edges
      .filter(({ source, target }) => [source, target].includes(node.id))
      .map(({ source, target }) => nodes[source + target - node.id]);
  const ties = (node) => neighbours(node).filter((other) => kept.has(other)).length;
  while (kept.size < MOST_NODES) {
    const [next] = ranked
      .filter((node) => !kept.has(node) && ties(node))
      .sort((a, b) => ties(b) - ties(a));
    if (!next) break;
    kept.add(next);
  }
  return [...kept];
}

function show(nodes, edges, remark) {
  graph.show(
    nodes.map(({ id, label, role }) => ({ id, label, kind: KINDS[role] })),
    edges.map(({ relation, ...edge }) => ({ ...edge, kind: relation })),
  );
  say(note, remark);
}

draft.addEventListener("input", () => drawNetwork());
byId("network").addEventListener("toggle", () => drawNetwork());
