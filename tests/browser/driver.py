"""Starting each back end, and working the page as a person does. The benchmark uses it too."""

import base64
import json
import os
import re
import shutil
import subprocess
import sys
import zlib
from contextlib import contextmanager, suppress
from copy import copy
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect, sync_playwright

DICEEXPR = [sys.executable, "-m", "diceexpr"]
DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 360, "height": 740}
PLAIN_HOST = "dice.test"  # Unlike 127.0.0.1, a browser does not trust it as it would HTTPS.
HEAVY = "for n = 100..2000; (n)d100"  # It runs until the work limit is spent.

expect.set_options(timeout=60_000)  # Only a failure waits this long.


@contextmanager
def chromium():
    # The headless shell is the same engine without its windows, and opens a profile far faster.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    path = os.environ.get("CHROMIUM") or installed
    rule = f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[rule])
        yield browser
        browser.close()


@contextmanager
def local_server(**environment):
    command = [*DICEEXPR, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def static_site(folder):
    """Return the folder of the site: the one in DICEEXPR_SITE, or else this one, built now."""
    if built := os.environ.get("DICEEXPR_SITE"):
        return Path(built)
    subprocess.run([*DICEEXPR, "site", folder], check=True)
    return folder


class _FileHost(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith(tuple(self.server.failing)):
            return self.send_error(503)
        if not self.path.endswith("/index.html"):
            return super().do_GET()
        self.send_response(308)  # As common hosts do.
        self.send_header("Location", self.path.removesuffix("index.html"))
        return self.end_headers()

    def handle(self):
        with suppress(ConnectionError):  # A tab can close in the middle of a download.
            super().handle()

    def log_message(self, *_):
        pass


@contextmanager
def hosted(site, failing=()):
    """Serve a site as a plain file host would: below the root, and with no special headers."""
    handler = partial(_FileHost, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.failing = failing
        Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/{site.name}/"
        host.shutdown()


def link(state):
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(state).encode()))
    return "#1." + packed.decode().rstrip("=")


class Page:
    """A tab. `faults` gathers script errors, breaches of policy and requests to other origins."""

    def __init__(self, browser, address, *, viewport=DESKTOP, prepare=id, **settings):
        self.address, self.faults = address.partition("#")[0], []
        self.context = browser.new_context(
            viewport=viewport, permissions=["clipboard-read", "clipboard-write"], **settings
        )
        self.context.set_default_timeout(60_000)
        self.context.on("request", self._check_origin)
        prepare(self.context)
        self._open(address)

    def _open(self, address):
        self.tab = self.context.new_page()
        self.tab.on("pageerror", lambda error: self.faults.append(str(error)))
        self.tab.on("console", self._check_policy)
        self.box, self.answer = self.tab.locator("#text"), self.tab.locator("#answer")
        self.tab.goto(address)
        self.settle()

    def _check_origin(self, request):
        if not request.url.removeprefix("blob:").startswith(re.match(r".*:\d+/", self.address)[0]):
            self.faults.append(request.url)

    def _check_policy(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def close(self):
        self.context.close()

    def settle(self):
        expect(self.answer).to_have_attribute("aria-busy", "false")

    def follow(self, state):
        """Follow a link to a state, without loading the page again."""
        self.tab.goto(self.address + link(state))
        expect(self.box).to_have_value(state.get("text", ""))
        self.settle()

    def type(self, text):
        self.box.fill(text)
        self.settle()

    def press(self, name, role="button"):
        self.tab.get_by_role(role, name=name, exact=True).first.click()
        self.settle()

    def roll(self, name="Roll"):
        self.press(name)
        expect(self.tab.locator("[aria-busy=true]")).to_have_count(0)
        return self.tab.locator("#last-roll")

    def reopen(self, fragment=""):
        """Return the page in a new tab of the same profile."""
        other = copy(self)
        other._open(self.address + fragment)
        return other

    def figure(self, name):
        return self.answer.locator(f".figures div:has(dt:text-is('{name}')) dd").first

    def rows(self, table=-1):
        """Return the texts of a table's cells, row by row."""
        read = "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))"
        return self.answer.locator("table").nth(table).evaluate(read)

    def downloaded(self, name):
        with self.tab.expect_download() as download:
            self.press(name)
        return Path(download.value.path()).read_bytes()

    def copied(self, name):
        self.tab.locator("#toast").evaluate("toast => toast.replaceChildren()")
        self.press(name)
        expect(self.tab.locator("#toast")).to_contain_text("opied")
        return self.tab.evaluate("navigator.clipboard.readText()")
