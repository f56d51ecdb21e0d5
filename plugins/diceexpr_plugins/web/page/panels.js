// One panel of an answer: its figures at a glance, its chart and its tables.

import { chartFigure, VIEW_NAMES, VIEWS } from "./chart.js";
import { button, html } from "./dom.js";
import { worded } from "./messages.js";
import { download, pngFile, svgFile } from "./saving.js";
import { change, state } from "./state.js";
import { tableOf } from "./tables.js";

/** Return a panel's blocks in the view that is chosen, if it has that one. @param {Panel} panel */
export function blocksOf({ views }) {
  return views[state.view] ?? views.exactly;
}

/** @param {Panel} panel @param {number} index @param {number} width @param {boolean} isEstimate */
export function panelSection(panel, index, width, isEstimate) {
  const { title, expression } = panel;
  const blocks = blocksOf(panel);
  const hasPlot = blocks.some(({ kind }) => kind === "plot");
  // A title is in the box already, but a letter that stands for a long roll is not.
  const legend = blocks
    .flatMap((block) => (block.kind === "figures" && block.legend ? block.figures : []))
    .filter(([name]) => !state.find && !state.text.includes(name.length > 2 ? name : `${name}:`))
    .map(([name, roll]) => `${name} is ${roll}`);
  const parts = blocks.flatMap((block) =>
    block.kind === "plot"
      ? [
          controls(
            { ...panel, title: isEstimate ? `${title} (an estimate)` : title },
            index,
            block,
          ),
          chartFigure(block, panel, width),
          notesList(legend),
        ]
      : part(block),
  );
  return html(
    "section",
    { class: "panel" },
    !!title && !state.find && html("h2", {}, title),
    !!expression && html("p", { class: "subtitle" }, html("code", {}, expression)),
    !hasPlot && !state.find && controls(panel, index),
    ...parts,
  );
}

/** @param {Block} block */
function part(block) {
  switch (block.kind) {
    case "figures": {
      const tiles = block.figures.map(([name, text]) =>
        html("div", {}, html("dt", {}, name || "or"), html("dd", {}, text)),
      );
      return !block.legend && html("dl", { class: "figures" }, ...tiles);
    }
    case "table":
      return tableOf(block);
    case "sentences":
      return !state.find && html("p", { class: "verdict" }, block.sentences.join(" "));
    case "line":
      return html("p", { class: "verdict" }, block.text);
    case "note":
      return notesList([block.text]);
    default:
      return false;
  }
}

/** @param {string[]} notes */
export function notesList(notes) {
  const items = notes.map((note) => html("li", {}, ...worded(note)));
  return items.length > 0 && html("ul", { class: "notes" }, ...items);
}

/** @param {Panel} panel @param {number} index @param {Plot} [plot] */
function controls({ title, views }, index, plot) {
  const choices = VIEWS.map((view) =>
    button(VIEW_NAMES[view], () => change({ view }), {
      id: `${view}-${index}`,
      "aria-pressed": String(view === state.view),
    }),
  );
  const exact = html("input", {
    type: "checkbox",
    id: `exact-${index}`,
    checked: state.exact,
    change: () => change({ exact: !state.exact }),
  });
  /** @param {Plot} drawn @param {string} kind @param {(picture: Blob) => Promise<Blob>} made */
  const saver = (drawn, kind, made) =>
    button(
      `↓ ${kind}`,
      async () => download(await made(svgFile(drawn, title)), `odds.${kind.toLowerCase()}`),
      { class: "plain", "aria-label": `Download ${kind}` },
    );
  return html(
    "div",
    { class: "row controls" },
    views["at-least"] &&
      html("div", { class: "views", role: "group", "aria-label": "View" }, ...choices),
    html("label", { class: "switch" }, exact, "Fractions"),
    plot && saver(plot, "SVG", async (picture) => picture),
    plot && saver(plot, "PNG", pngFile),
  );
}
