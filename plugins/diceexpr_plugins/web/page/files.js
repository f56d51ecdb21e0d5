// Open and Save: files, and the drafts that the browser has kept.

import { button, byId, fill, html, notify } from "./dom.js";
import { deleteDraft, drafts } from "./drafts.js";
import { download } from "./saving.js";
import { open, state } from "./state.js";

const MOST_BYTES = 2_000_000;

/**
 * @param {Start} start
 * @param {() => string | false | null | undefined} dialectRead The one that read the whole text.
 */
export function offerFiles({ dialects }, dialectRead) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("drafts"));
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  let opened = { name: "", text: "" };

  /** @param {File | undefined} file */
  async function read(file) {
    if (!file) return;
    dialog.close();
    if (file.size > MOST_BYTES)
      return notify("state", `${file.name} is over 2 MB, the most for the page.`);
    try {
      const text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
      const named = dialects.find(({ suffixes }) =>
        suffixes.some((it) => file.name.toLowerCase().endsWith(it)),
      );
      open({ text, ...(named && { dialect: named.name, fileLength: text.length }) }, true);
      opened = { name: file.name, text: state.text.slice(0, 20) };
    } catch {
      notify("state", `${file.name} is not text in UTF-8. Save it as that, or paste it in.`);
    }
  }

  function listDrafts() {
    const items = drafts().map(({ saved, state: kept }) => {
      const lines = kept.text.trim().split("\n");
      const when = new Date(saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const start = lines.slice(0, 2).join("\n").slice(0, 120);
      const about = html("small", {}, lines.length > 1 ? `${lines.length} lines, ${when}` : when);
      const take = () => {
        dialog.close();
        open(kept, true);
      };
      const remove = () => {
        if (lines.length > 1 && !confirm(`Delete this draft of ${lines.length} lines?`)) return;
        deleteDraft(kept.text);
        listDrafts();
      };
      return html(
        "li",
        {},
        button(html("span", {}, html("code", {}, start), about), take),
        button("Delete", remove, { class: "plain", "aria-label": `Delete ${start}` }),
      );
    });
    fill(
      byId("draft-list"),
      items.length ? items : [html("li", {}, "What you type is kept here.")],
    );
  }

  byId("open").addEventListener("click", () => {
    listDrafts();
    dialog.showModal();
  });
  byId("choose-file").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    await read(picker.files?.[0]);
    picker.value = "";
  });
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    read(event.dataTransfer.files[0]);
  });
  byId("save").addEventListener("click", () => {
    const dialect = dialects.find(({ name }) => name === (dialectRead() || state.dialect));
    const isOpened = opened.name && state.text.startsWith(opened.text);
    const name = isOpened ? opened.name : `rolls${dialect?.suffixes[0] ?? ".dice"}`;
    download(new Blob([state.text], { type: "application/octet-stream" }), name);
  });
}
