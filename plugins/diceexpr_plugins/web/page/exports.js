// What is on the screen as Markdown or CSV. A user's text stays text in both.

import { blocksOf } from "./panels.js";
import { sheetTable } from "./sheet.js";

/** @param {Reply} reply @param {Found} [picked] */
export function markdown({ sheet, panels = [] }, picked) {
  if (sheet) return tableLines(sheetTable(sheet));
  const heading = picked ? [`${code(picked.expression)} ${escaped(picked.comment)}`] : [];
  const parts = (picked?.panels ?? panels).flatMap((panel) => [
    !picked && !!panel.title && `**${escaped(panel.title)}**`,
    !!panel.expression && code(panel.expression),
    ...blocksOf(panel).map(paragraph),
  ]);
  return [...heading, ...parts].filter(Boolean).join("\n\n");
}

/** @param {Block} block */
function paragraph(block) {
  switch (block.kind) {
    case "figures":
      return escaped(block.figures.map((figure) => figure.join(" ").trim()).join(" · "));
    case "legend":
      return block.figures.map(([name, roll]) => `- **${escaped(name)}** ${code(roll)}`).join("\n");
    case "table":
      return (block.caption && `${escaped(block.caption)}\n\n`) + tableLines(block);
    case "sentences":
      return escaped(block.sentences.join(" "));
    case "line":
      return escaped(block.text);
    case "note":
      return `*${escaped(block.text)}*`;
    default:
      return "";
  }
}

/** @param {Table} table */
function tableLines({ header, rows, numeric }) {
  const rule = header.map((_, at) => (at && numeric?.[at] !== false ? "--:" : ":--"));
  const lines = [header.map(escaped), rule, ...rows.map((row) => row.map(escaped))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** @param {string} text */
function escaped(text) {
  if (/^[<>]?=?-?[\d.,/%]+$/.test(text.trim())) return text.trim();
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]|~^#&<]|^[-+>:]|(?<=^\d+)[.)](?= )|:(?=\S)|(?<=www)\./g, "\\$&")
    .replace(/[$@]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** @param {string} text */
function code(text) {
  return /[`\n]/.test(text) ? escaped(text) : `\`${text}\``;
}

/** @param {Reply} reply @param {Found} [picked] */
export function csv({ sheet, panels = [] }, picked) {
  const blocks = (picked?.panels ?? panels).flatMap((panel) =>
    blocksOf(panel).flatMap((block) => (block.kind === "table" ? [{ panel, ...block }] : [])),
  );
  const tables = blocks.map(({ panel, caption, header, rows }) => {
    const name = [panel.title, caption].filter(Boolean).join(": ");
    return [...(blocks.length > 1 && name ? [[name]] : []), header, ...rows];
  });
  const lines = sheet && sheetTable(sheet);
  const texts = (lines ? [[lines.header, ...lines.rows]] : tables).map((rows) =>
    rows.map((row) => `${row.map(cell).join(",")}\n`).join(""),
  );
  return texts.join("\n");
}

/** A spreadsheet would run a formula, and read 1/6 or 2–6 as a date. @param {string} text */
function cell(text) {
  const isMisread = /^\s*[-=+@]|^\d+[-–/]\d+$/.test(text) && !/^-[\d.]+%?$/.test(text);
  const safe = isMisread ? `'${text}` : text;
  return /[",;\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
