// A chart on the page, with a readout that follows the pointer, a finger or the arrow keys.

import { fill, html, svg } from "./dom.js";
import { screenPalette, swatch } from "./ink.js";
import { drawn, FONT } from "./plot.js";

/** @type {Record<View, string>} */
export const VIEW_NAMES = { exactly: "Exactly", "at-least": "At least", "at-most": "At most" };
export const VIEWS = /** @type {View[]} */ (Object.keys(VIEW_NAMES));

/** @type {Record<string, number>} */
const STEPS = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/** @param {Plot} plot @param {Panel} panel @param {number} width */
export function chartFigure(plot, panel, width) {
  const palette = screenPalette();
  const { marks, bands, height } = drawn(plot, width, palette);
  const cursor = svg("rect", {
    rx: 3,
    ...(plot.mark === "shades"
      ? { fill: "none", stroke: palette.text }
      : { fill: palette.text, opacity: 0.1 }),
  });
  const readout = html("div", { class: "readout", "aria-hidden": "true" });
  const slider = html(
    "div",
    {
      class: `plot ${plot.mark}`,
      role: "slider",
      tabindex: 0,
      "aria-label": `Chart of ${panel.title}`,
      "aria-valuemin": 0,
      "aria-valuemax": bands.length - 1,
    },
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true", ...FONT },
      cursor,
      ...marks,
    ),
  );
  let current = -1;

  /** @param {number} index */
  function select(index) {
    const next = Math.min(Math.max(index, 0), bands.length - 1);
    const band = bands[next];
    if (!band || next === current) return;
    current = next;
    const { place, line, ...box } = band;
    for (const [name, value] of Object.entries(box)) cursor.setAttribute(name, String(value));
    const { heading, items } = reading(plot, panel, place, line);
    const entries = items.map(([name, text], at) => {
      const isSeries = plot.lines.length > 1 && plot.mark !== "shades";
      const sample = isSeries && svg("svg", { width: 26, height: 14 }, swatch(plot, at, palette));
      return html("span", {}, sample, html("span", {}, name), html("b", {}, text));
    });
    fill(readout, [!!heading && html("strong", {}, heading), ...entries]);
    slider.setAttribute("aria-valuenow", String(current));
    slider.setAttribute(
      "aria-valuetext",
      `${heading}: ${items.map((i) => i.join(" ")).join(", ")}`,
    );
  }

  /** @param {PointerEvent} event */
  function point({ clientX, clientY }) {
    const box = slider.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top].map((at) => (at * width) / box.width);
    const distances = bands.map((band) =>
      Math.hypot(band.x + band.width / 2 - (x ?? 0), band.y + band.height / 2 - (y ?? 0)),
    );
    select(distances.indexOf(Math.min(...distances)));
  }

  slider.addEventListener("pointerdown", point);
  slider.addEventListener("pointermove", point);
  slider.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    select(current + step);
  });
  const [first] = plot.lines;
  const peak = first?.xs[first.ys.indexOf(Math.max(...first.ys))];
  select(
    plot.x_label === "Outcome" && !plot.x_names.length
      ? plot.places.findIndex(([x]) => x === peak)
      : 0,
  );
  return html("div", { class: "chart" }, readout, slider);
}

/**
 * Return what a place says: every view of a single roll, or this view of each of several.
 * @param {Plot} plot @param {Panel} panel @param {number} place @param {number} [only] A line.
 * @returns {{heading: string, items: string[][]}}
 */
function reading(plot, { views }, place, only) {
  /** @param {Plot} of @param {PlotLine | undefined} line */
  const text = ({ places, x_label }, line) =>
    line?.texts[line.xs.indexOf(places[place]?.[0] ?? Number.NaN)] ??
    (x_label.startsWith("Outcome") ? "0%" : "n/a");
  const name = plot.places[place]?.[1] ?? "";
  const isOutcome = plot.x_label.startsWith("Outcome");
  const plots = VIEWS.flatMap((view) => views[view]?.find((block) => block.kind === "plot") ?? []);
  const hasViews = isOutcome && plots.length > 1;
  if (hasViews && plot.lines.length === 1) {
    const items = plots.map((each, at) => [
      VIEW_NAMES[VIEWS[at] ?? "exactly"].toLowerCase(),
      text(each, each.lines[0]),
    ]);
    return { heading: plots[0]?.places[place]?.[1] ?? "", items };
  }
  const prefix = hasViews
    ? VIEW_NAMES[VIEWS[plots.findIndex((it) => it.lines === plot.lines)] ?? "exactly"]
    : !isOutcome && `${plot.x_label} =`;
  const lines = only === undefined ? plot.lines : plot.lines.slice(only, only + 1);
  const measure = plot.y_label.replace(" (%)", "").toLowerCase();
  const isNamed = plot.lines.length > 1 || plot.mark === "stacks";
  return {
    heading: prefix ? `${prefix} ${name}` : name,
    items: lines.map((line) => [isNamed ? line.label : measure, text(plot, line)]),
  };
}
