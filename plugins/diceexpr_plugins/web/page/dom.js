// Making elements. Text only ever becomes a text node, so nothing typed or linked can be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | EventListener>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Functions are listeners for the event that they are named after.
 * @param {Child[]} children
 */
function built(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return built(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return built(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Child} label
 * @param {() => void} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Fill an element anew, and give the focus back to whatever takes the focused element's id.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function refill(element, children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.id;
  fill(element, children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * Show a message above the box until it is replaced, or with "" take it away.
 * @param {"state" | "offline"} about @param {string} message @param {Child} [action]
 */
export function notify(about, message, action) {
  fill(byId(`${about}-notice`), [message, action]).hidden = !message;
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  if (byId("toast").textContent !== message) byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast"), []), 3500);
}

/** @param {string} message What a screen reader should say. */
export function speak(message) {
  byId("spoken").textContent = message;
}
