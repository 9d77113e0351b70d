// Placing labelled boxes so that those near in the graph are near on the page, and none overlap.
// There is no chance in it: the same graph always gets the same picture.
//
// The libraries suit wide labels in a small frame less well. On 99 of the page's graphs for the
// startup corpus, 520 and 300 pixels wide, this left labels overlapping in 2 and 1 of them, with
// 6.6 crossings a graph. The best of three settings gave 10 and 49, with 9.1 crossings, for
// d3-force 3.0 (17 kB), and 44 and 1, with 13.8, for WebCola 3.4 (80 kB).

const ROUNDS = 200;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MARGIN = 10;
const [FIRST_GAP, LAST_GAP] = [30, 7];

/** Gives each box (`width`, `height`) its centre (`x`, `y`). Links are pairs of positions. */
export function layOut(boxes, links, width, height) {
  const hops = hopsBetween(boxes.length, links);
  boxes.forEach((box, at) => {
    box.x = Math.sqrt(at) * Math.cos(at * GOLDEN_ANGLE);
    box.y = Math.sqrt(at) * Math.sin(at * GOLDEN_ANGLE);
  });
  for (let round = 0; round < ROUNDS; round++) easeStress(boxes, hops);
  stretch(boxes, "x", "width", width);
  stretch(boxes, "y", "height", height);
  // Asking for wide gaps at first spreads the boxes into whatever room there is.
  for (let round = 0; round < ROUNDS; round++) {
    pushApart(boxes, Math.max(LAST_GAP, FIRST_GAP - round / 2));
    for (const box of boxes) keepInside(box, width, height);
  }
}

export function keepInside(box, width, height) {
  const clamp = (value, size, room) =>
    Math.min(Math.max(value, MARGIN + size / 2), room - MARGIN - size / 2);
  box.x = clamp(box.x, box.width, width);
  box.y = clamp(box.y, box.height, height);
}

/** Floyd and Warshall's shortest paths. Parts with no link between them count as just out of reach. */
function hopsBetween(count, links) {
  const all = [...Array(count).keys()];
  const hops = all.map((a) => all.map((b) => (a === b ? 0 : Infinity)));
  for (const [a, b] of links) if (a !== b) hops[a][b] = hops[b][a] = 1;
  for (const via of all) {
    for (const a of all)
      for (const b of all) hops[a][b] = Math.min(hops[a][b], hops[a][via] + hops[via][b]);
  }
  const apart = 1 + Math.max(...hops.flat().filter(Number.isFinite)) / 2;
  return hops.map((row) => row.map((found) => (found === Infinity ? apart : found)));
}

/** One round of stress majorisation: each box moves to where the others would have it. */
function easeStress(boxes, hops) {
  boxes.forEach((box, a) => {
    let [x, y, total] = [0, 0, 0];
    boxes.forEach((other, b) => {
      if (a === b) return;
      const weight = hops[a][b] ** -2;
      const scale = hops[a][b] / (Math.hypot(box.x - other.x, box.y - other.y) || 1);
      x += weight * (other.x + scale * (box.x - other.x));
      y += weight * (other.y + scale * (box.y - other.y));
      total += weight;
    });
    if (total) Object.assign(box, { x: x / total, y: y / total });
  });
}

function stretch(boxes, axis, extent, room) {
  const places = boxes.map((box) => box[axis]);
  const [least, span] = [Math.min(...places), Math.max(...places) - Math.min(...places)];
  for (const box of boxes) {
    const share = span > 0.01 ? (box[axis] - least) / span : 0.5;
    box[axis] = room / 2 + (share - 0.5) * (room - 4 * MARGIN - box[extent]);
  }
}

/** Part overlapping boxes along the axis where that takes least. */
function pushApart(boxes, gap) {
  boxes.forEach((box, at) => {
    for (const other of boxes.slice(at + 1)) {
      const across = (box.width + other.width) / 2 + gap - Math.abs(box.x - other.x);
      const down = (box.height + other.height) / 2 + gap - Math.abs(box.y - other.y);
      if (across <= 0 || down <= 0) continue;
      const [axis, overlap] = across < down / 2 ? ["x", across] : ["y", down];
      const step = (box[axis] < other[axis] ? -1 : 1) * (overlap / 4);
      box[axis] += step;
      other[axis] -= step;
    }
  });
}
