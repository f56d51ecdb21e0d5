// The state as the part of an address after #. docs/page.md has the format, which is promised.

const VERSION = 1;
const MOST_CHARACTERS = 200_000; // A short link can unpack to far more than any program.
const LONGEST_LINK = 16_000;
const DAMAGED = "This link is damaged: it may have been cut short. Ask for it again.";

/** What a link means by a key that it leaves out. @type {Readonly<State>} */
export const DEFAULTS = {
  text: "",
  dialect: "auto",
  fileLength: 0,
  view: "exactly",
  exact: false,
  find: "",
  options: {},
  top: 0,
  pick: 0,
  values: {},
  target: "",
  search: "",
  shelf: {},
};

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @param {unknown} value */
const isSwitch = (value) => typeof value === "boolean";
/** @param {unknown} value */
const isCount = (value) => Number.isInteger(value) && Number(value) >= 0;
/** @param {unknown} value @returns {value is object} */
const isObject = (value) => value instanceof Object && !Array.isArray(value);

/** @param {(item: unknown) => boolean} isValid @returns {(value: unknown) => boolean} */
const allOf = (isValid) => (value) => isObject(value) && Object.values(value).every(isValid);
const areOptions = allOf((value) => isText(value) || isSwitch(value));

/** @type {Record<keyof State, (value: unknown) => boolean>} */
const IS_VALID = {
  text: isText,
  dialect: isText,
  fileLength: isCount,
  view: (value) => value === "exactly" || value === "at-least" || value === "at-most",
  exact: isSwitch,
  find: isText,
  options: areOptions,
  top: isCount,
  pick: isCount,
  values: allOf(isText),
  target: isText,
  search: isText,
  shelf: allOf(areOptions),
};
const KEYS = /** @type {(keyof State)[]} */ (Object.keys(DEFAULTS));

/** Return what was stored as a whole state, or null if it is none. @param {unknown} stored */
export function checked(stored) {
  const state = isObject(stored) && { ...DEFAULTS, ...stored };
  return state && KEYS.every((key) => IS_VALID[key](state[key])) ? state : null;
}

/** Return the link to a state, or "" if it would be too long. @param {State} state */
export async function linkTo(state) {
  const changed = KEYS.filter(
    (key) => key !== "shelf" && JSON.stringify(state[key]) !== JSON.stringify(DEFAULTS[key]),
  );
  const json = JSON.stringify(Object.fromEntries(changed.map((key) => [key, state[key]])));
  if (json.length >= MOST_CHARACTERS) return "";
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > LONGEST_LINK) return "";
  return `#${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Return the state in a link, or throw an error whose message says what is wrong with it.
 * @param {string} hash
 * @returns {Promise<State>}
 */
export async function stateIn(hash) {
  // A link at the end of a sentence often takes the punctuation with it.
  const [, version, payload = ""] = /^#([1-9]\d*)\.([\w-]+)[=.,;:!?)]*$/.exec(hash) ?? [];
  if (Number(version) > VERSION) throw new Error("This link needs a newer release of diceexpr.");
  const state = checked(await unpacked(payload).catch(() => null));
  if (!state) throw new Error(DAMAGED);
  return state;
}

/** @param {string} payload @returns {Promise<unknown>} */
async function unpacked(payload) {
  const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let json = "";
  while (json.length < MOST_CHARACTERS) {
    const { done, value } = await reader.read();
    if (done) return JSON.parse(json);
    json += value;
  }
  return null;
}
