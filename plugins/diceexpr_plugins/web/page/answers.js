// Asking for the answer to the state. A reply is shown only while its request is the state's own.

import { byId, speak } from "./dom.js";
import { markLines, outdateProblems, showNames, showProblems } from "./editor.js";
import { state } from "./state.js";

const MS_BEFORE_SEARCH = 150; // Odds start at once, but a search waits for a pause in typing.
const MS_BEFORE_PROBLEM = 350; // Half a roll is not yet a mistake.
const MS_BEFORE_STATUS = 250;

/** Return the part of a state that decides its answer. @param {State} state */
export function requestFor({ text, dialect, values, exact, target, find, options, top }) {
  return { text, dialect, values, exact, ...(find ? { find, options, top } : { target }) };
}

/** @param {unknown} error @returns {Reply} */
export function failed(error) {
  return { problems: [{ message: error instanceof Error ? error.message : String(error) }] };
}

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Answers {
  /** The last good answer, and what it is the answer to. @type {{state: State, reply: Reply} | null} */
  shown = null;
  /** The reply to the state of the moment. @type {Promise<Reply>} */
  current = Promise.resolve({ problems: [] });
  #asking = new AbortController();
  #asked = "";
  #backend;
  #draw;

  /** @param {Backend} backend @param {() => void} draw Is called when `shown` changes. */
  constructor(backend, draw) {
    this.#backend = backend;
    this.#draw = draw;
  }

  /**
   * Ask for the answer to the state, and give up any that is still awaited.
   * @param {boolean} typed
   * @param {Reply} [known]
   */
  async update(typed, known) {
    const asked = state;
    const request = JSON.stringify(requestFor(asked));
    if (request === this.#asked) return;
    this.#asked = request;
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    outdateProblems();
    if (asked.find !== this.shown?.state.find || !asked.text.trim()) this.#show(null);

    byId("answer").setAttribute("aria-busy", "true");
    const waiting = () =>
      this.#backend.isReady() ? "Working it out…" : "Starting the dice engine…";
    const timer = setInterval(() => signal.aborted || say(waiting()), MS_BEFORE_STATUS);
    this.current = known ? Promise.resolve(known) : this.#ask(asked, typed, signal).catch(failed);
    const reply = await this.current;
    clearInterval(timer);
    if (signal.aborted) return;

    const isAnswered = !!(reply.panels?.length || reply.found?.length || reply.sheet);
    // The last good answer helps while one types, but says nothing of another text that is opened.
    const isOther = !typed && asked.text !== this.shown?.state.text;
    if (isAnswered || isOther || !reply.problems.length)
      this.#show(isAnswered ? { state: asked, reply } : null);
    if (typed && reply.problems.length) await pause(MS_BEFORE_PROBLEM);
    if (signal.aborted) return;
    showProblems(reply.problems, typed);
    showNames(reply.names ?? {});
    if (reply.sheet) markLines(reply.sheet.filter(({ faults }) => faults.length));
    say(!isAnswered && this.shown ? "This is the last good answer." : "");
    byId("answer").setAttribute("aria-busy", "false");
    // The same text may fare better next time, if the back end was at fault.
    if (reply.problems.length && !reply.names) this.#asked = "";
    await pause(MS_BEFORE_PROBLEM);
    if (!signal.aborted) speak(summary(reply));
  }

  /** @param {State} asked @param {boolean} typed @param {AbortSignal} signal @returns {Promise<Reply>} */
  async #ask(asked, typed, signal) {
    if (!asked.text.trim()) return { problems: [] };
    if (typed && asked.find) await pause(MS_BEFORE_SEARCH);
    return this.#backend.ask(asked.find ? "find" : "odds", requestFor(asked), signal);
  }

  /** @param {Answers["shown"]} shown */
  #show(shown) {
    this.shown = shown;
    this.#draw();
  }
}

/** @param {string} status Why the answer in view is not that of the box, or "". */
function say(status) {
  if (byId("status").textContent === status) return;
  byId("status").textContent = status;
  byId("answer").classList.toggle("stale", !!status);
  for (const each of byId("exports").querySelectorAll("button")) each.disabled = !!status;
}

/** Return a reply in a few words, for a screen reader. @param {Reply} reply */
function summary({ found, sheet, panels = [] }) {
  if (sheet) return `A sheet of ${sheet.length} rolls`;
  const said = panels.map(({ title, views }) => {
    const parts = views.exactly.flatMap((block) => {
      if (block.kind === "figures" && !block.legend)
        return block.figures.map((figure) => figure.join(" "));
      return block.kind === "sentences" ? block.sentences.slice(0, 1) : [];
    });
    return [title, ...parts.slice(0, 6)].join(", ");
  });
  return (found?.map((each) => each.expression) ?? said).slice(0, 3).join(". ");
}
