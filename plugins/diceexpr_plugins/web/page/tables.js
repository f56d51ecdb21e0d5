// A table that Python sends.

import { html } from "./dom.js";

const LONGEST_UNBROKEN = 12;

/** @param {Table} table */
export function tableOf({ caption, header, rows, shades, numeric, look = "shaded" }) {
  /** @param {number} column */
  const kind = (column) => ({ class: numeric?.[column] === false && "words" });
  const body = rows.map(([name = "", ...texts], row) => {
    const cells = texts.map((text, column) => {
      const cell = html("td", kind(column + 1), ...written(text));
      const shade = shades?.[row]?.[column];
      if (shade) cell.style.setProperty("--shade", String(shade));
      return cell;
    });
    return html(
      "tr",
      {},
      html(
        "th",
        { scope: "row", class: name.length > LONGEST_UNBROKEN && "words" },
        ...written(name),
      ),
      ...cells,
    );
  });
  const headings = header.map((text, column) =>
    text ? html("th", { scope: "col", ...kind(column) }, text) : html("td"),
  );
  const name = caption || header.filter(Boolean).join(", ");
  const table = html(
    "table",
    { class: look, "aria-label": name },
    html("thead", {}, html("tr", {}, ...headings)),
    html("tbody", {}, ...body),
  );
  table.style.setProperty("--columns", String(header.length - 1));
  return html(
    "div",
    { class: "table" },
    !!caption && html("p", { class: "caption" }, caption),
    html("div", { class: "scroller", role: "group", tabindex: 0, "aria-label": name }, table),
  );
}

/** @param {Cell} cell */
function written(cell) {
  if (typeof cell === "string") return [cell];
  return cell.map(([text, isStruck]) => (isStruck ? html("s", {}, text) : text));
}
