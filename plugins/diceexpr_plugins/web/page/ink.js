// How a series looks. Each has a shape, a dash and a hatching as well as a colour.
// These are attributes and not CSS, so that a downloaded chart looks the same anywhere.

import { svg } from "./dom.js";

export const LIGHT = {
  paper: "#ffffff",
  text: "#1b1d29",
  faint: "#5b6075",
  rule: "#e3e5ee",
  series: ["#4f46e5", "#d9600a", "#0b8a72", "#c2277d", "#1479c9", "#8a7300", "#7a4a2b", "#5b6075"],
};
/** @typedef {typeof LIGHT} Palette */

/** @type {Palette} */
const DARK = {
  paper: "#1a1c27",
  text: "#e9eaf2",
  faint: "#a3a8bd",
  rule: "#2f3244",
  series: ["#8f8cff", "#ffa05c", "#3ecfae", "#f57fbd", "#62b8ff", "#d9c34a", "#c99b7a", "#a3a8bd"],
};

const SHAPES = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.5-3.5h7v7h-7z",
  "M0-5 4.5 3.5h-9z",
  "M0-5 5 0 0 5-5 0z",
  "M0 5 4.5-3.5h-9z",
];
const DASHES = ["none", "7 4", "2 4", "10 3 2 3"];
const HATCHES = ["", "M-1 7 7-1", "M2 3h2", "M-1-1 7 7", "M3 0v6", "M0 3h6", "M0 3h6M3 0v6"];

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export function screenPalette() {
  return darkScheme.matches ? DARK : LIGHT;
}

/** @param {string[]} styles @param {number} index */
function cycled(styles, index) {
  return styles[index % styles.length];
}

/** @param {number} index @param {Palette} palette */
export function colour(index, palette) {
  return cycled(palette.series, index);
}

/** @param {number} index @param {Palette} palette @param {number} x @param {number} y */
export function marker(index, palette, x, y) {
  const transform = `translate(${x} ${y})`;
  return svg("path", { d: cycled(SHAPES, index), transform, fill: colour(index, palette) });
}

/** @param {number} index @param {Palette} palette @param {string} d */
export function line(index, palette, d) {
  return svg("path", {
    d,
    fill: "none",
    stroke: colour(index, palette),
    "stroke-width": 2,
    "stroke-linejoin": "round",
    "stroke-dasharray": cycled(DASHES, index),
  });
}

let patterns = 0;

/** Return a hatched area. @param {number} index @param {Palette} palette @param {string} d */
export function area(index, palette, d) {
  const id = `hatch-${patterns++}`;
  const pattern = svg(
    "pattern",
    { id, width: 6, height: 6, patternUnits: "userSpaceOnUse" },
    svg("path", { d: "M0 0h6v6h-6z", fill: colour(index, palette) }),
    svg("path", { d: cycled(HATCHES, index), stroke: palette.paper, "stroke-opacity": 0.55 }),
  );
  return svg("g", {}, pattern, svg("path", { d, fill: `url(#${id})` }));
}

/**
 * Return the sample of a series for a legend, 26 wide and 14 high.
 * @param {Plot} plot @param {number} index @param {Palette} palette
 */
export function swatch({ mark }, index, palette) {
  if (mark === "stacks" || mark === "bars") return area(index, palette, "M2 0h22v14h-22z");
  const stroke = mark !== "points" && line(index, palette, "M0 7h26");
  return svg("g", {}, stroke, marker(index, palette, 13, 7));
}
