// A hashtag's history as bars. It is a slider too: pointer, finger and keys each pick a bar to read.

import { counted, element, percent, set } from "./dom.js";

const FEWEST_BARS = 7;
const DAY = { day: "numeric", month: "short", year: "numeric" };
const DATE_PARTS = {
  day: DAY,
  week: DAY,
  month: { month: "short", year: "numeric" },
  year: { year: "numeric" },
};
const STEPS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  Home: -Infinity,
  End: Infinity,
};

export function drawHistory(figure, { period, buckets: all, uses }) {
  const firstUsed = all.findIndex((bucket) => bucket.uses);
  if (firstUsed < 0) {
    const caption = `${counted(uses, "use")}, in posts without a date. There is nothing to chart.`;
    return figure.replaceChildren(element("figcaption", {}, caption));
  }
  const buckets = all.slice(Math.min(firstUsed, all.length - FEWEST_BARS));
  const format = new Intl.DateTimeFormat("en", { ...DATE_PARTS[period], timeZone: "UTC" });
  const date = ({ start }) => format.format(new Date(start));
  const described = (bucket) =>
    `${period === "week" ? "Week of " : ""}${date(bucket)}: ${counted(bucket.uses, "use")}` +
    (bucket.authors ? `, ${counted(bucket.authors, "author")}` : "");

  const total = buckets.reduce((sum, bucket) => sum + bucket.uses, 0);
  const undated = uses > total ? `, and ${(uses - total).toLocaleString("en")} without a date` : "";
  const caption = `${counted(total, "use")} in ${counted(buckets.length, period)}${undated}`;
  const readout = element("b", { "aria-hidden": true });
  const ends = [buckets[0], buckets.at(-1)].map((bucket) => element("span", {}, date(bucket)));
  figure.replaceChildren(
    element("figcaption", {}, element("span", {}, caption), readout),
    bars(buckets, `Uses by ${period}`, (at) => (readout.textContent = described(buckets[at]))),
    element("div", { class: "axis", "aria-hidden": true }, ...ends),
  );
}

/** `read` is told which bar is picked, at first the last with any uses, and gives its words. */
function bars(buckets, label, read) {
  const most = Math.max(...buckets.map(({ uses }) => uses));
  const drawn = buckets.map(({ uses }) =>
    element("span", { class: uses ? "used" : "", "--share": percent(uses / most) }),
  );
  let picked;
  const pick = (at) => {
    picked = Math.max(0, Math.min(at, buckets.length - 1));
    drawn.forEach((bar, number) => bar.classList.toggle("picked", number === picked));
    set(slider, { "aria-valuenow": picked, "aria-valuetext": read(picked) });
  };
  const point = ({ clientX }) => {
    const { left, width } = slider.getBoundingClientRect();
    pick(Math.floor((buckets.length * (clientX - left)) / width));
  };
  const attributes = {
    class: "bars",
    role: "slider",
    tabindex: 0,
    "aria-label": label,
    "aria-valuemin": 0,
    "aria-valuemax": buckets.length - 1,
    pointerdown: point,
    pointermove: point,
    keydown: (event) => {
      if (!(event.key in STEPS) || event.altKey) return;
      event.preventDefault();
      pick(picked + STEPS[event.key]);
    },
  };
  const slider = element("div", attributes, ...drawn);
  pick(buckets.findLastIndex(({ uses }) => uses));
  return slider;
}
