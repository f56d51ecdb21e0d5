// Python, in Pyodide, answering the page's requests one at a time.

const MS_BETWEEN_CHECKS = 100; // Each is a round trip to the browser, of several ms.
const MS_BEFORE_WARM_UP = 300;
const SIGINT = 2;

// A large package is fetched when it is first imported, so the first answer waits for none.
const BOOT = `
import importlib, signal, sys

class FetchOnImport:
    missing = {"click", "flint", "markdown_it", "numpy", "rich"}

    def find_spec(self, name, path=None, target=None):
        if name in self.missing:
            install(name)
            self.missing.remove(name)
            importlib.invalidate_caches()

sys.meta_path.insert(0, FetchOnImport())

import diceexpr
from diceexpr_plugins.web import api

engine = diceexpr.Engine()

def respond(action, body):
    try:
        return api.respond(engine, action, body.encode()).body
    except KeyboardInterrupt:
        return ""

def is_importing():
    frame = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None

def interrupt(*_):
    if not is_importing():  # A compiled module cannot be imported a second time.
        raise KeyboardInterrupt

signal.signal(signal.SIGINT, interrupt)
`;

/** The address that stays valid while the request in hand is wanted. */
let wanted = "";
let checkedAt = 0;

/** Return what is at an address, without giving up the thread. @param {string} address */
function fetchNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${address} could not be fetched.`);
  return /** @type {ArrayBuffer} */ (request.response);
}

// Python polls this for a signal. Shared memory would need headers that file hosts do not send.
const signals = {
  get 0() {
    if (!wanted || performance.now() - checkedAt < MS_BETWEEN_CHECKS) return 0;
    checkedAt = performance.now();
    try {
      fetchNow(wanted);
      return 0;
    } catch {
      return SIGINT;
    }
  },
  set 0(_) {},
};

async function boot() {
  const indexURL = new URL("python/", location.href).href;
  const stdLibURL = `${indexURL}stdlib.zip`;
  const [archive, pyodide] = await Promise.all([
    fetch(`${indexURL}start.zip`).then((response) => response.arrayBuffer()),
    import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) =>
      loadPyodide({ indexURL, stdLibURL, packageBaseUrl: indexURL }),
    ),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  /** @param {ArrayBuffer} zip */
  const unpack = (zip) => pyodide.unpackArchive(zip, "zip", { extractDir });
  unpack(archive);
  pyodide.globals.set("install", (/** @type {string} */ name) => {
    postMessage({ loading: name });
    unpack(fetchNow(`${indexURL}${name}.zip`));
  });
  pyodide.runPython(BOOT);
  pyodide.setInterruptBuffer(signals);
  return pyodide;
}

/** @param {unknown} error */
function fail(error) {
  postMessage({ failure: `The dice engine failed: ${String(error).trim().split("\n").at(-1)}` });
}

boot().then((pyodide) => {
  const respond = pyodide.globals.get("respond");
  // Half of all rolls need FLINT, so it is fetched and loaded before they are typed.
  fetch("python/flint.zip")
    .then((response) => response.blob())
    .then(() => new Promise((resolve) => setTimeout(resolve, MS_BEFORE_WARM_UP)))
    .then(() => pyodide.runPython("api.warm_up(engine)"))
    .catch(() => {}); // A roll that needs it asks again.

  self.onmessage = ({ data }) => {
    wanted = data.wanted;
    checkedAt = performance.now();
    try {
      postMessage({ reply: respond(data.action, data.body) });
    } catch (error) {
      fail(error);
    }
    wanted = "";
  };
  postMessage({ reply: "" });
}, fail);
