// A graph of labelled nodes that can be pointed at, dragged, stepped through and opened.

import { element, set, shape } from "./dom.js";
import { keepInside, layOut } from "./layout.js";

const LONGEST_LABEL = 24;
const DRAG_PIXELS = 4;
const NUDGE_PIXELS = 16;
const AREA_PER_LABEL_AREA = 4;
const PHRASES = {
  DENOTES: "means",
  IS_A: "kind of",
  PART_OF: "part of",
  SYNONYM: "same as",
  RELATED: "related to",
};
const ARROWS = { ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowUp: [0, -1] };

/**
 * Nodes are `{id, kind, label, about, isCentre, open}`, of which the last three are optional.
 * Edges are `{source, target, kind, weight, predicate}`. `legend` names each kind of node.
 */
export class Graph {
  #holder;
  #title;
  #legend;
  #nodes = [];
  #edges = [];
  #width = 0;
  #height = 0;

  constructor(holder, title, legend) {
    [this.#holder, this.#title, this.#legend] = [holder, title, legend];
    new ResizeObserver(() => {
      if (holder.clientWidth !== this.#width) requestAnimationFrame(() => this.#draw());
    }).observe(holder);
  }

  show(nodes, edges) {
    const byName = new Map(nodes.map((node) => [node.id, node]));
    this.#nodes = nodes;
    this.#edges = edges
      .map((edge) => ({ ...edge, ends: [edge.source, edge.target].map((id) => byName.get(id)) }))
      .filter(({ ends }) => ends.every(Boolean));
    this.#draw();
  }

  #draw() {
    const [nodes, edges] = [this.#nodes, this.#edges];
    this.#width = this.#holder.clientWidth;
    if (!nodes.length || !this.#width) return this.#holder.replaceChildren();
    for (const edge of edges) edge.drawn = line(edge);
    for (const node of nodes) node.drawn = this.#pill(node);
    nodes[0].drawn.tabIndex = 0;
    const attributes = {
      role: "group",
      "aria-label": `${this.#title}. Arrow keys move between nodes, and with Shift move one.`,
    };
    const picture = shape("svg", attributes, ...[...edges, ...nodes].map(({ drawn }) => drawn));
    this.#holder.replaceChildren(picture, element("p", { class: "legend", "aria-hidden": true }));

    nodes.forEach(fitToLabel);
    const area = nodes.reduce((sum, node) => sum + node.width * node.height, 0);
    this.#height = Math.max(
      Math.min(60 * nodes.length, 280),
      (AREA_PER_LABEL_AREA * area) / this.#width,
    );
    set(picture, { height: this.#height });
    const links = edges.map(({ ends }) => ends.map((node) => nodes.indexOf(node)));
    layOut(nodes, links, this.#width, this.#height);
    this.#place();
    this.#trace();
  }

  #pill(node) {
    const letters = [...node.label];
    const label =
      letters.length > LONGEST_LABEL
        ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…`
        : node.label;
    const attributes = {
      class: `node ${node.kind}${node.isCentre ? " centre" : ""}`,
      role: node.open ? "button" : "img",
      tabindex: -1,
      "aria-label": this.#described(node),
      pointerenter: () => this.#trace(node),
      pointerleave: () => this.#trace(),
      focus: () => this.#trace(node),
      blur: () => this.#trace(),
      pointerdown: (event) => this.#drag(node, event),
      // Browsers ignore `touch-action` inside a picture, and would scroll the page instead.
      touchmove: (event) => event.preventDefault(),
      click: () => node.wasDragged || node.open?.(),
      keydown: (event) => this.#press(node, event),
    };
    return shape("g", attributes, shape("rect"), shape("text", {}, label));
  }

  #described(node) {
    const links = this.#edges
      .filter(({ ends, kind }) => kind in PHRASES && ends[0] === node)
      .map(({ ends, kind, predicate }) => `${predicate ?? PHRASES[kind]} ${ends[1].label}`);
    return `${node.label}: ${[node.about ?? this.#legend[node.kind], ...links].join("; ")}`;
  }

  #place() {
    for (const { drawn, x, y } of this.#nodes) set(drawn, { transform: `translate(${x} ${y})` });
    for (const {
      drawn,
      ends: [from, to],
    } of this.#edges)
      set(drawn, { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  }

  /** Bring out one node's neighbours, and describe it in the legend's place. */
  #trace(node) {
    const [picture, legend] = this.#holder.children;
    if (!picture) return;
    const touching = this.#edges.filter(({ ends }) => ends.includes(node));
    const near = new Set([node, ...touching, ...touching.flatMap(({ ends }) => ends)]);
    for (const part of [...this.#edges, ...this.#nodes])
      part.drawn?.classList.toggle("near", near.has(part));
    picture.classList.toggle("tracing", Boolean(node));
    const kinds = [...new Set(this.#nodes.map(({ kind }) => kind))];
    const keys = kinds.map((kind) => element("span", { class: kind }, this.#legend[kind]));
    for (const [kind, phrase] of Object.entries(PHRASES)) {
      if (!this.#edges.some((edge) => edge.kind === kind)) continue;
      keys.push(
        element(
          "span",
          {},
          shape("svg", { width: 22, height: 8 }, line({ kind }, { x2: 17, y1: 4, y2: 4 })),
          phrase,
        ),
      );
    }
    legend.replaceChildren(...(node ? [this.#described(node)] : keys));
  }

  #drag(node, down) {
    const start = { x: node.x, y: node.y };
    node.wasDragged = false;
    node.drawn.setPointerCapture(down.pointerId);
    node.drawn.onlostpointercapture = () => (node.drawn.onpointermove = null);
    node.drawn.onpointermove = (move) => {
      const [across, along] = [move.clientX - down.clientX, move.clientY - down.clientY];
      node.wasDragged ||= Math.hypot(across, along) > DRAG_PIXELS;
      if (node.wasDragged) this.#move(node, start.x + across, start.y + along);
    };
  }

  #move(node, x, y) {
    keepInside(Object.assign(node, { x, y }), this.#width, this.#height);
    this.#place();
  }

  #press(node, event) {
    const [across, along] = ARROWS[event.key] ?? [];
    if (event.key in ARROWS && event.shiftKey) {
      this.#move(node, node.x + NUDGE_PIXELS * across, node.y + NUDGE_PIXELS * along);
    } else if (event.key in ARROWS) {
      const next = this.#nodes.at(
        (this.#nodes.indexOf(node) + across + along) % this.#nodes.length,
      );
      node.drawn.tabIndex = -1;
      next.drawn.tabIndex = 0;
      next.drawn.focus();
    } else if (event.key === "Enter" || event.key === " ") node.open?.();
    else return;
    event.preventDefault();
  }
}

function line({ kind, weight }, ends = {}) {
  const width = kind in PHRASES ? 1.5 : 1 + 3 * Math.min(weight, 1);
  return shape("line", { class: `edge ${kind.toLowerCase()}`, "stroke-width": width, ...ends });
}

function fitToLabel(node) {
  const [box, text] = node.drawn.children;
  const [width, height] = [text.getComputedTextLength() + 20, node.isCentre ? 32 : 25];
  Object.assign(node, { width, height });
  // Hashtags are round and the rest square, so that colour is not the only difference.
  set(box, {
    x: -width / 2,
    y: -height / 2,
    width,
    height,
    rx: node.kind === "hashtag" ? height / 2 : 5,
  });
}
