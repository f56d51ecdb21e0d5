// The service worker: it keeps every file of one build, so that the page works with no network.
// `diceexpr site` writes BUILD above this. A new build takes over once the page has been closed.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// Other sites on this host have caches too.
const PREFIX = `diceexpr ${worker.registration.scope} `;
const CACHE = PREFIX + BUILD.digest;

worker.addEventListener("install", (event) => {
  event.waitUntil(Promise.all(BUILD.files.map(keep)));
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(dropOlderBuilds().then(() => worker.clients.claim()));
});

worker.addEventListener("fetch", (event) => {
  const how = { cacheName: CACHE, ignoreSearch: true, ignoreVary: true };
  const kept = caches.match(event.request, how);
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});

/** Keep a file, unless an attempt that failed on another one has it already. @param {string} file */
async function keep(file) {
  const cache = await caches.open(CACHE);
  if (await cache.match(file)) return;
  const response = await fetch(file, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${file} could not be fetched.`);
  // Many hosts redirect /index.html to /, and a browser will not open a kept redirect.
  await cache.put(file, new Response(response.body, response));
}

async function dropOlderBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
}
