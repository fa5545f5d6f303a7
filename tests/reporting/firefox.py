"""Headless Firefox by WebDriver BiDi, which Debian's build speaks with no driver between."""

import json
import re
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

# Firefox turns its updates, telemetry and other background traffic off when it is driven.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


@contextmanager
def running_firefox(program, folder):
    """`folder` takes its profile and its downloads."""
    preferences = PREFERENCES | {"browser.download.dir": str(folder)}
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items()]
    (folder / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--offline", "--profile", folder, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = (re.search(r"BiDi listening on (ws://\S+)", line) for line in process.stderr)
            with connect(f"{next(filter(None, said))[1]}/session", proxy=None) as socket:
                yield Firefox(socket, folder)
        finally:
            process.kill()


class Firefox:
    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.numbers, self.faults = socket, downloads, count(), []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.tab = self.ask("browsingContext.create", type="tab")["context"]
        size = {"width": 1280, "height": 900}
        self.ask("browsingContext.setViewport", context=self.tab, viewport=size)

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=60)))["type"] == "event":
            self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        """Its value, once the page has drawn what is in sight."""
        frame = "await new Promise(requestAnimationFrame);"
        script = f"(async () => {{ {frame * 2} return JSON.stringify([await ({expression})]) }})()"
        target = {"context": self.tab}
        reply = self.ask("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])[0]

    def open(self, path):
        self.ask("browsingContext.navigate", context=self.tab, url=path.as_uri(), wait="complete")
        while not self.evaluate("document.body.matches('.ready')"):
            assert self.faults == []

    def texts(self, selector):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return self.evaluate(f"[...{found}].map((each) => each.innerText ?? each.textContent)")

    def middle_of(self, selector):
        """Where it is on the screen, after scrolling to it."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def click(self, selector, dragging=0):
        x, y = self.middle_of(selector)
        start, end = ({"type": "pointerMove", "x": x + by, "y": y} for by in (0, dragging))
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self._act("pointer", [start, down, end, up])

    def type(self, selector, text):
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.press(text)

    def press(self, keys):
        ways = "keyDown", "keyUp"
        self._act("key", [{"type": way, "value": key} for key in keys for way in ways])

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.ask("input.performActions", context=self.tab, actions=[source])
