// The two ways to ask Python. A request whose signal aborts is stopped, and its promise rejects.

import { button, notify } from "./dom.js";

const MS_TO_STOP = 2000; // Compiled code cannot be interrupted, so its worker is then replaced.
const MS_TO_LOAD = 30_000; // But not for loading a package, which a new one would have to do too.

/** @returns {Backend} */
export function server() {
  return { ask: askServer, isReady: () => true };
}

/** @type {Ask} */
async function askServer(action, request, signal) {
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal,
  }).catch(() => {
    throw new Error("The server does not answer. Start it again with: diceexpr serve");
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}

/** Start Python in a worker, which takes one request at a time. @returns {Backend} */
export function pyodide() {
  let isReady = false;
  let loadingAt = -Infinity;
  /** @type {Promise<Worker> | null} */
  let running = started();
  running.catch(() => {}); // The first request tells of a failure.
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  let untilRoll = new AbortController();

  async function started() {
    isReady = false;
    const worker = new Worker("worker.js", { type: "module" });
    worker.addEventListener("message", ({ data }) => {
      if (data.loading) loadingAt = performance.now();
    });
    await nextMessage(worker).catch((error) => {
      worker.terminate();
      throw error;
    });
    isReady = true;
    // Only now, so that the downloads for working offline do not slow the first answer.
    keepOffline();
    return worker;
  }

  /** @type {Ask} */
  async function ask(action, request, signal) {
    running ??= started();
    const worker = await running.catch((error) => {
      running = null;
      throw error;
    });
    signal?.throwIfAborted();
    // A busy worker reads no messages, but it can see that this address has been revoked.
    const wanted = URL.createObjectURL(new Blob());
    let timer = 0;
    const replace = () => {
      if (performance.now() - loadingAt < MS_TO_LOAD) timer = setTimeout(replace, MS_TO_STOP);
      else worker.dispatchEvent(new Event("error"));
    };
    const stop = () => {
      URL.revokeObjectURL(wanted);
      timer = setTimeout(replace, MS_TO_STOP);
    };
    signal?.addEventListener("abort", stop);
    worker.postMessage({ action, body: JSON.stringify(request), wanted });
    const reply = await nextMessage(worker)
      .catch((error) => {
        worker.terminate();
        running = null;
        throw error;
      })
      .finally(() => {
        signal?.removeEventListener("abort", stop);
        clearTimeout(timer);
        URL.revokeObjectURL(wanted);
      });
    signal?.throwIfAborted();
    const parsed = JSON.parse(reply);
    if (parsed.error) throw new Error(parsed.error.message);
    return parsed;
  }

  /** Odds can take long, so they give way to a roll and then start again. @type {Ask} */
  function queued(action, request, signal) {
    if (action === "roll") {
      untilRoll.abort();
      untilRoll = new AbortController();
    }
    const givesWay = action === "odds" ? untilRoll.signal : undefined;
    const either = AbortSignal.any([signal ?? [], givesWay ?? []].flat());
    const asked = queue.then(() => ask(action, request, either));
    queue = asked.catch(() => {});
    return asked.catch((error) => {
      if (givesWay?.aborted && !signal?.aborted) return queued(action, request, signal);
      throw error;
    });
  }

  return { ask: queued, isReady: () => isReady };
}

/** Fetch a copy of the site for working offline, and say so if that fails. */
async function keepOffline() {
  notify("offline", "");
  if (!navigator.serviceWorker) return; // Plain HTTP has none.
  const registration = await navigator.serviceWorker.register("offline.js").catch(() => null);
  const worker = registration?.installing;
  while (worker?.state === "installing") {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  if (registration?.active || (worker && worker.state !== "redundant")) return;
  const again = button("Try again", keepOffline, { class: "inline" });
  notify("offline", "A download failed, so this page will not work offline yet. ", again);
}

/** @param {Worker} worker @returns {Promise<string>} */
function nextMessage(worker) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => {
      if ("failure" in data) reject(new Error(data.failure));
      if ("reply" in data) resolve(data.reply);
    };
    worker.onerror = () => reject(new Error("The dice engine could not run. Reload the page."));
  });
}
