// The tabs: the odds, or a transformer with its form.

import { button, byId, refill } from "./dom.js";
import { finderForm } from "./finding.js";
import { change, open, state, subscribe } from "./state.js";

/** @param {Start} start */
export function showQuestions({ finders, examples }) {
  const odds = { name: "", label: "Odds", prompt: byId("prompt").textContent, preset: {} };
  /** @param {string} name */
  const sampleOf = (name) => examples.find((each) => (each.state.find ?? "") === name)?.state;

  /** Each tab keeps its own options. @param {string} find @param {Options} preset */
  function choose(find, preset) {
    const shelf = { ...state.shelf, [state.find]: state.options };
    const next = { find, shelf, options: shelf[find] ?? preset, top: 0, pick: 0 };
    // What one tab shows by way of example is no question for another.
    const sample = state.text === sampleOf(state.find)?.text && sampleOf(find);
    if (sample) open({ ...next, ...sample, options: shelf[find] ?? sample.options ?? preset });
    else change(next);
  }

  subscribe((_, typed) => {
    if (typed && byId("tabs").hasChildNodes()) return; // What is being typed in must not be made anew.
    const finder = finders.find(({ name }) => name === state.find);
    const tabs = [odds, ...finders].map(({ name, label, preset = {} }) => {
      const isChosen = name === (finder?.name ?? "");
      return button(label, () => name === state.find || choose(name, preset), {
        id: `tab-${name}`,
        role: "tab",
        tabindex: isChosen ? 0 : -1,
        "aria-selected": String(isChosen),
        "aria-controls": "question",
      });
    });
    refill(byId("tabs"), tabs);
    byId("question").setAttribute("aria-labelledby", `tab-${finder?.name ?? ""}`);
    byId("prompt").textContent = finder?.prompt || odds.prompt;
    refill(byId("finder"), finder ? finderForm(finder) : []);
  });

  byId("tabs").addEventListener("keydown", ({ key }) => {
    const tabs = [...byId("tabs").querySelectorAll("button")];
    const at = tabs.findIndex((tab) => tab.matches(":focus"));
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[key];
    const tab = to === undefined ? undefined : tabs.at(to);
    tab?.focus();
    tab?.click();
  });
}
