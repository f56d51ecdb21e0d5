// Things to start from: the examples, and the guide to the notation.

import { button, byId, fill, html } from "./dom.js";
import { open } from "./state.js";

/** @param {Start} start */
export function showLibrary({ examples, guide }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("guide"));
  /** @param {Partial<State>} state */
  const opened = (state) => {
    dialog.close();
    open(state);
    byId("input").focus({ preventScroll: true });
    scrollTo({ top: 0 });
  };

  const cards = examples.map(({ game, title, state }) => {
    const label = html("span", {}, html("small", {}, game), " ", title);
    return html(
      "li",
      {},
      button(label, () => opened(state)),
    );
  });
  fill(byId("example-list"), cards);
  byId("to-examples").addEventListener("click", () => {
    byId("examples").scrollIntoView();
    byId("examples-heading").focus();
  });

  const topics = Object.entries(guide).map(([topic, lines]) => {
    const items = lines.map(([text, meaning]) => {
      const label = html("span", {}, html("code", {}, text), " ", html("small", {}, meaning));
      return html(
        "li",
        {},
        button(label, () => opened({ text })),
      );
    });
    return html("section", {}, html("h3", {}, topic), html("ul", {}, ...items));
  });
  fill(byId("guide-topics"), topics);
  byId("open-guide").addEventListener("click", () => dialog.showModal());
  for (const each of document.querySelectorAll("dialog")) {
    each.querySelector(".close")?.addEventListener("click", () => each.close());
  }
}
