// A book or a stat block as a sheet: a line for each roll, with a search box and its slips.

import { button, fill, html } from "./dom.js";
import { lineButton } from "./editor.js";
import { open, state, type } from "./state.js";

const ROWS_AT_ONCE = 100;

/** Where a sheet was left for a line's odds, to come back to. */
let left = { text: "", top: 0, rows: 0 };

/** Return the lines that hold every word of the search. @param {SheetRow[]} sheet */
export function matching(sheet) {
  const words = state.search.toLowerCase().split(/\s+/);
  return sheet.filter(({ title, name, faults }) => {
    const text = `${title} ${name} ${faults.length ? "slips" : ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** @param {SheetRow[]} sheet @returns {Table} */
export function sheetTable(sheet) {
  return {
    caption: "",
    header: ["line", "title", "roll", "figures", "slips"],
    numeric: [true, false, false, false, false],
    rows: matching(sheet).map((it) => [
      `${it.line}`,
      it.title,
      it.name,
      it.summary,
      it.faults.join(" "),
    ]),
  };
}

/** @param {SheetRow[]} sheet @param {Roller} roll */
export function sheetSection(sheet, roll) {
  const search = html("input", {
    type: "search",
    id: "search",
    value: state.search,
    placeholder: "Search, as in: goblin hit",
    "aria-label": "Search the sheet",
    input: () => find(search.value),
  });
  const count = html("small", { role: "status" });
  const list = html("ul", { class: "sheet" });
  let most = ROWS_AT_ONCE;
  const more = button("Show more", () => draw(most + ROWS_AT_ONCE), { class: "plain" });

  /** @param {string} words */
  function find(words) {
    search.value = words;
    type({ search: words });
    draw(ROWS_AT_ONCE);
  }

  /** @param {number} room */
  function draw(room) {
    const rows = matching(sheet);
    most = room;
    count.textContent = `${rows.length < sheet.length ? `${rows.length} of ` : ""}${counted(sheet.length, "roll")}`;
    fill(
      list,
      rows.slice(0, most).map((row) => sheetRow(row, roll)),
    );
    more.hidden = rows.length <= most;
  }

  const { text, top, rows } = left;
  left = { text: "", top: 0, rows: 0 };
  draw(text === state.text ? Math.max(rows, most) : most);
  if (text === state.text) requestAnimationFrame(() => scrollTo({ top }));
  const slips = sheet.filter(({ faults }) => faults.length).length;
  const toSlips =
    slips > 0 && button(counted(slips, "slip"), () => find("slips"), { class: "slips" });
  return html(
    "section",
    { class: "panel" },
    html("div", { class: "row" }, search, count, toSlips),
    list,
    more,
  );
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {SheetRow} row @param {Roller} roll */
function sheetRow({ title, line, name, expression, summary, faults }, roll) {
  const result = html("div", { class: "rolled" });
  const label = title || name;
  const about = html(
    "div",
    {},
    html("b", {}, title),
    html("p", {}, html("code", {}, name), " ", html("small", {}, summary)),
  );
  const showOdds = () => {
    const rows = document.querySelectorAll(".sheet > li").length;
    left = { text: state.text, top: scrollY, rows };
    open({ text: expression });
    scrollTo({ top: 0 });
  };
  const actions = [
    button("Odds", showOdds, { class: "plain", "aria-label": `Odds of ${label}` }),
    button("Roll", () => roll({ expression, title }, result), { "aria-label": `Roll ${label}` }),
  ];
  return html(
    "li",
    {},
    html("div", { class: "row" }, about, ...(summary ? actions : [])),
    ...faults.map((fault) => html("p", { class: "problem" }, lineButton(line), " ", fault)),
    result,
  );
}
