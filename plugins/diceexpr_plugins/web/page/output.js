// Drawing an answer, and taking away just what is drawn.

import { button, byId, html, refill } from "./dom.js";
import { foundList } from "./finding.js";
import { blocksOf, notesList, panelSection } from "./panels.js";
import { sheetSection, sheetTable } from "./sheet.js";
import { change, state } from "./state.js";

const MORE = 5;
const ESTIMATE = "Exact odds for this are past the limits, so these come from many rolls.";

/** @param {Reply} reply */
export function pickedIn({ found = [] }) {
  return found[state.pick] ?? found[0];
}

/** @param {Reply | undefined} reply @param {Roller} roll */
export function drawAnswer(reply, roll) {
  const answer = byId("answer");
  byId("exports").hidden = !reply;
  byId("counts").hidden = !reply?.panels || !!reply.estimated;
  // A target that was left from another text may be the very reason that there is no answer.
  const hasTarget = reply?.swept || state.target || byId("target").matches(":focus");
  byId("target-row").hidden = !!state.find || !hasTarget;
  if (!reply) {
    const hint = state.find
      ? "The dice that are found appear here."
      : "The odds appear here as you type. Try 3d6, or 1d20+5 >= 15.";
    return refill(answer, [html("p", { class: "empty" }, hint)]);
  }
  if (reply.sheet) return refill(answer, [sheetSection(reply.sheet, roll)]);
  const { found = [], more, notes = [], estimated } = reply;
  const picked = pickedIn(reply);
  const panels = picked?.panels ?? reply.panels ?? [];
  const width = answer.clientWidth;
  refill(answer, [
    picked && foundList(found, found.indexOf(picked), roll),
    more &&
      button("More answers", () => change({ top: found.length + MORE }), {
        id: "more",
        class: "plain",
      }),
    estimated && html("p", { class: "problem advice" }, html("b", {}, "An estimate. "), ESTIMATE),
    notesList(notes),
    ...panels.map((panel, at) => panelSection(panel, at, width, !!estimated)),
  ]);
}

/** Return the blocks that are drawn, but for the charts. @param {Reply} reply */
export function blocksShown(reply) {
  if (reply.sheet) return [{ kind: "table", ...sheetTable(reply.sheet) }];
  const picked = pickedIn(reply);
  const blocks = (picked?.panels ?? reply.panels ?? []).flatMap((panel) => [
    ...(picked ? [] : [{ kind: "title", title: panel.title, expression: panel.expression }]),
    ...blocksOf(panel).filter(({ kind }) => kind !== "plot"),
  ]);
  if (!picked) return blocks;
  const heading = { kind: "title", title: "", expression: picked.expression };
  return [heading, { kind: "sentences", sentences: [picked.comment] }, ...blocks];
}
