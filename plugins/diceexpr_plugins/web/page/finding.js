// Finding dice: a form made from a transformer's declared options, and the list of its answers.

import { button, html } from "./dom.js";
import { copy } from "./saving.js";
import { change, state, type } from "./state.js";

/** @param {Finder} finder */
export function finderForm(finder) {
  const fields = finder.options.map((option) =>
    field(option, state.options[option.name] ?? option.default, (value) => {
      const { [option.name]: _, ...others } = state.options;
      type({ options: value === "" ? others : { ...others, [option.name]: value } });
    }),
  );
  // On a phone, the options would push the answers off the screen.
  const isOpen =
    matchMedia("(width >= 60rem)").matches ||
    Object.keys(state.options).length > 0 ||
    finder.options.some((option) => option.required);
  const grid = html("div", { class: "fields" }, ...fields);
  return [
    html("p", {}, finder.help),
    fields.length > 0 && html("details", { open: isOpen }, html("summary", {}, "Options"), grid),
  ];
}

/**
 * @param {Option} option
 * @param {string | boolean} value
 * @param {(value: string | boolean) => void} onChange
 */
function field({ name, help, kind, choices, required }, value, onChange) {
  const id = `option-${name}`;
  const words = name.replaceAll("_", " ");
  const label = html("label", { for: id }, words.charAt(0).toUpperCase() + words.slice(1));
  const hint = html("small", { id: `${id}-help` }, help);
  const shared = { id, "aria-describedby": hint.id };
  if (kind === "switch") {
    const tick = html("input", { ...shared, type: "checkbox", checked: value === true });
    tick.addEventListener("change", () => onChange(tick.checked));
    return html(
      "div",
      { class: "field wide" },
      html("div", { class: "switch" }, tick, label),
      hint,
    );
  }
  const offered = choices.map((choice) => html("option", { value: choice }, choice));
  const control =
    kind === "choice"
      ? html("select", shared, ...offered)
      : html("input", {
          ...shared,
          type: kind === "whole" ? "number" : "text",
          list: offered.length > 0 && `${id}-choices`,
          "aria-required": String(required),
          autocapitalize: "off",
          autocomplete: "off",
        });
  control.value = String(value);
  control.addEventListener("input", () => onChange(control.value.trim()));
  const suggestions = kind !== "choice" && html("datalist", { id: `${id}-choices` }, ...offered);
  return html("div", { class: "field" }, label, control, suggestions, hint);
}

/**
 * @param {Found[]} found
 * @param {number} picked
 * @param {Roller} roll
 */
export function foundList(found, picked, roll) {
  const items = found.map(({ name, expression, comment }, index) => {
    const radio = html("input", {
      type: "radio",
      name: "pick",
      id: `pick-${index}`,
      checked: index === picked,
      change: () => change({ pick: index }),
    });
    const text = html("span", {}, html("code", {}, name), html("small", {}, comment));
    return html(
      "div",
      {},
      html("label", {}, radio, text),
      button("Copy", () => copy(Promise.resolve(expression), "Copied."), {
        class: "plain",
        "aria-label": `Copy ${name}`,
      }),
      button("Roll", () => roll({ expression }), { "aria-label": `Roll ${name}` }),
    );
  });
  const legend = html("legend", { class: "unseen" }, "The answer to lay over the original");
  return html("fieldset", { class: "found" }, legend, ...items);
}
