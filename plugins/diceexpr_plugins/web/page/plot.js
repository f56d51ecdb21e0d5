// Drawing a plot as SVG, at a given width. Python has laid it out: this only turns that to pixels.

import { svg } from "./dom.js";
import { area, colour, line, marker } from "./ink.js";

/** @typedef {import("./ink.js").Palette} Palette */
/** @typedef {{place: number, line?: number, x: number, y: number, width: number, height: number}} Band */
/** @typedef {{marks: Element[], bands: Band[], height: number}} Drawing */

export const FONT = { "font-family": "system-ui, sans-serif", "font-size": 12 };
export const CHARACTER = 7; // About how wide one is, in that font.
const LINE = 15;
const TOP = 26;
const MOST_MARKERS = 24;
const TALLEST = 1500;

/**
 * Return the marks of a plot, and the band that each thing to point at takes up.
 * @param {Plot} plot @param {number} width @param {Palette} palette
 * @returns {Drawing}
 */
export function drawn(plot, width, palette) {
  const draw = plot.mark === "shades" ? shades : plot.x_names.length ? rows : axes;
  return draw(plot, width, palette);
}

/** Cut out the middle, since names that start alike differ at the end. @param {string} text @param {number} room */
export function shortened(text, room) {
  const [characters, most] = [[...text], Math.max(Math.floor(room / CHARACTER), 3)];
  if (characters.length <= most) return text;
  characters.splice(Math.floor(most / 2), characters.length - most + 1, "…");
  return characters.join("");
}

/** @param {string} text @param {number} x @param {number} y @param {string} anchor @param {string} fill */
export function label(text, x, y, anchor, fill) {
  return svg("text", { x, y, fill, "text-anchor": anchor }, text);
}

/**
 * Return round numbers that cover a plot's values, with their labels.
 * @param {Plot} plot @param {number} about How many.
 */
function ticksOf({ lines, mark, y_label }, about) {
  const values = mark === "stacks" ? [100] : lines.flatMap(({ ys }) => ys);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (most - least || 1) / about;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((each) => each * decade >= rough * 0.999) ?? 10);
  const first = Math.floor(least / step);
  const count = Math.max(Math.ceil(most / step - 1e-9) - first, 1);
  const ticks = Array.from({ length: count + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, text: `${Number(value.toPrecision(6))}${y_label.endsWith("(%)") ? "%" : ""}` };
  });
  /** @param {number} value */
  const share = (value) => (value / step - first) / count;
  return { ticks, share };
}

/** @param {Plot} plot @param {Palette} palette */
function measure({ y_label }, palette) {
  return label(y_label.replace(" (%)", ""), 0, 12, "start", palette.faint);
}

/** @type {typeof drawn} */
function axes(plot, width, palette) {
  const { ticks, share } = ticksOf(plot, 5);
  const left = Math.max(...ticks.map(({ text }) => text.length)) * CHARACTER + 12;
  const bottom = TOP + Math.round(Math.min(Math.max(width * 0.38, 160), 270));
  const xs = plot.places.map(([x]) => x);
  const start = Math.min(...xs) - plot.pitch / 2;
  const scale = (width - left) / (Math.max(...xs) + plot.pitch / 2 - start);
  const pitch = Math.max(plot.pitch * scale, 1);
  /** @param {number} x */
  const xOf = (x) => left + (x - start) * scale;
  /** @param {number} y */
  const yOf = (y) => bottom - share(y) * (bottom - TOP);
  const bands = xs.map((x, place) => {
    return { place, x: xOf(x) - pitch / 2, y: TOP, width: pitch, height: bottom - TOP };
  });

  const rules = ticks.flatMap(({ value, text }) => [
    svg("path", {
      d: `M${left} ${yOf(value)}H${width}`,
      stroke: value ? palette.rule : palette.faint,
    }),
    label(text, left - 6, yOf(value) + 4, "end", palette.faint),
  ]);
  const curves = plot.lines.flatMap((each, index) => {
    const points = each.xs.map((x, at) => ({ x: xOf(x), y: yOf(each.ys[at] ?? 0) }));
    if (plot.mark === "bars") {
      const thickness = Math.min(pitch > 4 ? pitch * 0.82 : pitch, 72);
      const outlines = points.map(
        ({ x, y }) => `M${x - thickness / 2} ${bottom}V${y}h${thickness}V${bottom}z`,
      );
      return [svg("path", { d: outlines.join(""), fill: colour(index, palette) })];
    }
    const markers = points.map(({ x, y }) => marker(index, palette, x, y));
    if (plot.mark === "points") return markers;
    const path = points.map(({ x, y }, at) => {
      if (at && plot.mark === "steps-pre") return `V${y}H${x}`;
      return at && plot.mark === "steps-post" ? `H${x}V${y}` : `${at ? "L" : "M"}${x} ${y}`;
    });
    const every = Math.ceil(points.length / Math.min(MOST_MARKERS, width / 22));
    return [line(index, palette, path.join("")), ...markers.filter((_, at) => at % every === 0)];
  });
  const foot = footOf(plot, bands, width, bottom, palette);
  return {
    marks: [measure(plot, palette), ...rules, ...curves, ...foot.marks],
    bands,
    height: foot.height,
  };
}

/**
 * Return as many labels as fit under the bands, at round numbers where there are any.
 * @param {Plot} plot @param {Band[]} bands @param {number} width @param {number} top @param {Palette} palette
 */
function footOf(plot, bands, width, top, palette) {
  const all = bands.map(({ place, x, width: pitch }) => {
    const text = (plot.places[place]?.[1] ?? "").replace(/\.\..*/, "");
    return { text: shortened(text, Math.max(pitch, 84)), x: x + pitch / 2 };
  });
  const room = Math.max(...all.map(({ text }) => text.length)) * CHARACTER + 8;
  /** @param {typeof all} some */
  const spaced = (some) => {
    let next = -Infinity;
    return some.filter(({ x, text }) => {
      const fits = x >= next && x + (text.length * CHARACTER) / 2 <= width + 2;
      if (fits) next = x + room;
      return fits;
    });
  };
  const rounds = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].map((multiple) =>
    all.filter(({ text }) => Number(text) % multiple === 0),
  );
  const round = rounds.find((some) => spaced(some).length >= Math.max(some.length - 1, 3));
  const marks = spaced(round ?? all).map(({ text, x }) =>
    label(text, x, top + 18, "middle", palette.faint),
  );
  if (plot.x_label === "Outcome") return { marks, height: top + 26 };
  marks.push(
    label(plot.x_label, ((bands[0]?.x ?? 0) + width) / 2, top + 36, "middle", palette.text),
  );
  return { marks, height: top + 42 };
}

/**
 * Return names down the left side, as many as fit, and the room that they take.
 * @param {string[]} names @param {number} pitch @param {number} width @param {Palette} palette
 */
function side(names, pitch, width, palette) {
  const left = Math.min(
    Math.max(...names.map((name) => name.length)) * CHARACTER + 12,
    width * 0.45,
  );
  const every = Math.ceil(LINE / pitch);
  const marks = names.flatMap((name, row) =>
    row % every
      ? []
      : label(
          shortened(name, left - 8),
          left - 8,
          TOP + (row + 0.5) * pitch + 4,
          "end",
          palette.text,
        ),
  );
  return { left, marks };
}

/** Bars on their sides, stacked or side by side. @type {typeof drawn} */
function rows(plot, width, palette) {
  const isStacked = plot.mark === "stacks";
  const [count, abreast] = [plot.places.length, isStacked ? 1 : plot.lines.length];
  const pitch = Math.min(Math.max(Math.min(300 / count, 44), 10 * abreast + 8), TALLEST / count);
  const { left, marks: names } = side(plot.x_names, pitch, width, palette);
  const { ticks, share } = ticksOf(plot, width < 500 ? 2 : 5);
  const [bottom, length] = [TOP + count * pitch, width - left - 16];
  const bands = plot.places.map((_, place) => ({
    place,
    x: 0,
    y: TOP + place * pitch,
    width,
    height: pitch,
  }));
  const ends = bands.map(() => left);
  const thickness = (pitch * 0.82) / abreast;
  const bars = plot.lines.map(({ ys }, index) => {
    const outlines = bands.map(({ place, y }) => {
      const [start, whole] = [ends[place] ?? left, share(ys[place] ?? 0) * length];
      if (isStacked) ends[place] = start + whole;
      const shown = isStacked && whole > 3 ? whole - 1.5 : whole;
      return `M${start} ${y + pitch * 0.09 + (index % abreast) * thickness}h${shown}v${thickness}h${-shown}z`;
    });
    return area(index, palette, outlines.join(""));
  });
  const rules = ticks.flatMap(({ value, text }) => {
    const x = left + share(value) * length;
    const rule = svg("path", { d: `M${x} ${TOP}V${bottom}`, stroke: palette.rule });
    return [rule, label(text, x, bottom + 16, "middle", palette.faint)];
  });
  const heading = label(plot.x_label, 0, 12, "start", palette.faint);
  return { marks: [heading, ...rules, ...bars, ...names], bands, height: bottom + 22 };
}

/** A cell for each point, the darker the greater. @type {typeof drawn} */
function shades(plot, width, palette) {
  const pitch = Math.min(400 / plot.lines.length, 22);
  const { left, marks: names } = side(
    plot.lines.map((each) => each.label),
    pitch,
    width,
    palette,
  );
  const values = plot.lines.flatMap(({ ys }) => ys);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const places = new Map(plot.places.map(([x], place) => [x, place]));
  const cell = { width: (width - left) / places.size, height: pitch };
  /** @param {number} place @param {number} row */
  const box = (place, row) => ({ x: left + place * cell.width, y: TOP + row * pitch, ...cell });
  const points = plot.lines.flatMap(({ xs, ys }, line) =>
    xs.map((x, at) => ({ place: places.get(x) ?? 0, line, value: ys[at] ?? 0 })),
  );
  const cells = points.map(({ place, line, value }) =>
    svg("rect", {
      ...box(place, line),
      opacity: 0.04 + (0.96 * (value - least)) / (most - least || 1),
    }),
  );
  const columns = plot.places.map((_, place) => ({ place, ...box(place, 0) }));
  const foot = footOf(plot, columns, width, TOP + plot.lines.length * pitch, palette);
  const [low, high] = [least, most].map((value) => Number(value.toPrecision(3)));
  const key = label(
    `${plot.y_label}, from ${low} (faint) to ${high} (full)`,
    0,
    12,
    "start",
    palette.faint,
  );
  const grid = svg("g", { fill: colour(0, palette), "shape-rendering": "crispEdges" }, ...cells);
  const bands = points.map(({ place, line }) => ({ place, line, ...box(place, line) }));
  return { marks: [key, grid, ...names, ...foot.marks], bands, height: foot.height };
}
