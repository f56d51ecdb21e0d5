"""Working the page in Firefox, through WebDriver BiDi, as Playwright needs a build of its own."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

CONTROL, ENTER = "\ue009", "\ue007"
# Spare processes, and optimising Python's WebAssembly, only cost time here.
PREFERENCES = """
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("javascript.options.wasm_optimizingjit", false);
"""


@contextmanager
def firefox(profile):
    (profile / "user.js").write_text(PREFERENCES)
    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or "firefox"
    command = [path, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(m[0] for line in process.stderr if (m := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(
            json.dumps({"id": next(self._numbers), "method": method, "params": params})
        )
        reply = json.loads(self._socket.recv(timeout=60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, script):
        target = {"context": self._context}
        return self._send("script.evaluate", expression=script, target=target, awaitPromise=True)

    def goto(self, address):
        self._send("browsingContext.navigate", context=self._context, url=address, wait="complete")
        self.expect("#answer[aria-busy]", "")

    def back(self):
        self._send("browsingContext.traverseHistory", context=self._context, delta=-1)

    def _act(self, source, actions):
        sources = [{"type": source, "id": source, "actions": actions}]
        self._send("input.performActions", context=self._context, actions=sources)

    def chord(self, *keys):
        self._act("key", [{"type": way, "value": k} for way in ("keyDown", "keyUp") for k in keys])

    def type(self, text):
        """Type over all that is in the box."""
        self.click("#text")
        self.chord(CONTROL, "a")
        keys = text.replace("\n", ENTER)
        self._act("key", [{"type": way, "value": k} for k in keys for way in ("keyDown", "keyUp")])

    def click(self, selector):
        self.expect(selector, "")
        found = f"document.querySelector({selector!r})"
        element = self.evaluate(f"{found}.scrollIntoView({{block: 'center'}}), {found}")["result"]
        origin = {"type": "element", "element": {"sharedId": element["sharedId"]}}
        press = [{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *press])

    def expect(self, selector, wanted):
        """Wait until an element's text, or a field's value, holds this."""
        script = f"(it => it?.value ?? it?.textContent)(document.querySelector({selector!r}))"
        for _ in range(1200):
            text = self.evaluate(script).get("result", {}).get("value")
            if text is not None and wanted in text:
                return
            time.sleep(0.05)
        raise AssertionError(f"Expected {wanted!r} in {selector}, but found {text!r}.")
