// Python's messages name a setting as `'dialect' roll20`. On the page, that is a button.

import { button } from "./dom.js";
import { change, state } from "./state.js";

/** Return a message, with a button for each setting that it advises. @param {string} message */
export function worded(message) {
  return message.split(/('dialect' [\w-]+|'[a-z ]+'(?! off))/).map((piece, at) => {
    if (at % 2 === 0) return piece;
    const [, name = "", dialect] = piece.split(/' ?/);
    if (dialect) {
      return button(`the ${dialect} notation`, () => change({ dialect }), { class: "inline" });
    }
    const option = name.replaceAll(" ", "_");
    const isSwitch = document.querySelector(`#option-${option}[type=checkbox]:not(:checked)`);
    const turnOn = () => change({ options: { ...state.options, [option]: true } });
    return isSwitch ? button(name, turnOn, { class: "inline" }) : piece;
  });
}
