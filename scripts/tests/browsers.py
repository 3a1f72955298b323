"""Opens local pages in Debian's Chromium and Firefox behind one small interface.

Playwright drives Chromium. It needs commands that Firefox ESR lacks, so Firefox is driven by
WebDriver BiDi directly. conftest.py has the fixtures.
"""

import base64
import json
import shutil
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import websocket
from playwright.sync_api import sync_playwright

PATIENCE = 30
CENTRE = """selector => {
    const node = document.querySelector(selector);
    const find = () => {
        const box = node.getBoundingClientRect();
        const point = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        return node.contains(document.elementFromPoint(...point)) ? point : null;
    };
    return find() ?? (node.scrollIntoView({ block: "center" }), find());
}"""


@dataclass(frozen=True)
class Device:
    width: int = 1280
    height: int = 800
    touch: bool = False
    dark: bool = False
    # This script runs before the page's own.
    prelude: str = ""


def until(probe: Callable[[], Any]) -> Any:
    """Returns the first true value of `probe`."""
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


class Page(ABC):
    """One tab. Nothing waits for an element, so use `wait` for what happens later."""

    @abstractmethod
    def goto(self, address: str) -> None: ...

    @abstractmethod
    def reload(self) -> None: ...

    @abstractmethod
    def evaluate(self, function: str, argument: Any = None) -> Any:
        """Calls a JavaScript function, such as `() => innerWidth`. Values travel as JSON."""

    @abstractmethod
    def resize(self, width: int, height: int) -> None: ...

    @abstractmethod
    def press(self, *keys: str) -> None:
        """Each key is a character, or a name such as `Enter` or `Shift+Tab`."""

    @abstractmethod
    def point(self, x: int, y: int) -> None:
        """Taps on a touch device, and clicks on any other."""

    @abstractmethod
    def download(self, start: Callable[[], None]) -> tuple[str, bytes]:
        """Returns the name and content of the file that `start` makes the page save."""

    @abstractmethod
    def screenshot(self, whole: bool = False) -> bytes:
        """Returns a PNG of the viewport, or of the whole page."""

    @abstractmethod
    def pdf(self) -> bytes:
        """Prints on A4 with backgrounds and margins of 1 cm."""

    def type(self, text: str) -> None:
        self.press(*text)

    def centre(self, selector: str) -> list[int]:
        point = self.evaluate(CENTRE, selector)
        assert point, f"{selector} is hidden or covered"
        return point

    def click(self, selector: str) -> None:
        self.point(*self.centre(selector))

    def texts(self, selector: str) -> list[str]:
        script = "s => [...document.querySelectorAll(s)].map(node => node.textContent)"
        return self.evaluate(script, selector)

    def text(self, selector: str) -> str:
        (text,) = self.texts(selector)
        return text

    def visible(self, selector: str) -> bool:
        return self.evaluate("s => document.querySelector(s).checkVisibility()", selector)

    def wait(self, function: str) -> Any:
        return until(lambda: self.evaluate(function))


class ChromiumPage(Page):
    def __init__(self, page: Any, device: Device) -> None:
        self.page, self.device = page, device

    def goto(self, address):
        self.page.goto(address)

    def reload(self):
        self.page.reload()

    def evaluate(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def press(self, *keys):
        for key in keys:
            if len(key) > 1 or key.isascii():
                self.page.keyboard.press(key)
            else:
                # Playwright knows only the keys of the US layout.
                self.page.keyboard.type(key)

    def point(self, x, y):
        (self.page.touchscreen.tap if self.device.touch else self.page.mouse.click)(x, y)

    def download(self, start):
        with self.page.expect_download() as saving:
            start()
        return saving.value.suggested_filename, saving.value.path().read_bytes()

    def screenshot(self, whole=False):
        return self.page.screenshot(full_page=whole)

    def pdf(self):
        margin = dict.fromkeys(["top", "right", "bottom", "left"], "1cm")
        return self.page.pdf(format="A4", print_background=True, margin=margin)


class Chromium:
    name = "chromium"

    def __init__(self, browser: Any) -> None:
        self.browser = browser

    @contextmanager
    def profile(self, device: Device, faults: list[str]) -> Iterator[Callable[[], Page]]:
        """Yields a maker of tabs that share storage, and collects what goes wrong in them."""
        context = self.browser.new_context(
            viewport={"width": device.width, "height": device.height},
            is_mobile=device.touch,
            has_touch=device.touch,
            color_scheme="dark" if device.dark else "light",
        )
        context.add_init_script(device.prelude or ";")
        context.on("console", lambda message: faults.append(message.text))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent.url))
        try:
            yield lambda: ChromiumPage(context.new_page(), device)
        finally:
            context.close()


WEBDRIVER_KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Escape": "\ue00c",
    "Space": " ",
    "End": "\ue010",
    "Home": "\ue011",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


class FirefoxPage(Page):
    def __init__(self, firefox: "Firefox", context: str, device: Device) -> None:
        self.firefox, self.context, self.device = firefox, context, device

    def send(self, method: str, **parameters: Any) -> Any:
        return self.firefox.send(method, context=self.context, **parameters)

    def act(self, source: dict[str, Any]) -> None:
        if self.firefox.front != self.context:
            self.send("browsingContext.activate")
            self.firefox.front = self.context
        self.send("input.performActions", actions=[source])

    def goto(self, address):
        self.send("browsingContext.navigate", url=address, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", wait="complete")

    def evaluate(self, function, argument=None):
        return self.firefox.evaluate(self.context, function, argument)

    def resize(self, width, height):
        self.send("browsingContext.setViewport", viewport={"width": width, "height": height})

    def press(self, *keys):
        actions = []
        for key in keys:
            chord = [WEBDRIVER_KEYS[part] for part in key.split("+")] if len(key) > 1 else [key]
            actions += [{"type": "keyDown", "value": value} for value in chord]
            actions += [{"type": "keyUp", "value": value} for value in reversed(chord)]
        self.act({"type": "key", "id": "keys", "actions": actions})

    def point(self, x, y):
        kind = "touch" if self.device.touch else "mouse"
        actions = [{"type": "pointerMove", "x": x, "y": y}]
        actions += [{"type": step, "button": 0} for step in ["pointerDown", "pointerUp"]]
        parameters = {"pointerType": kind}
        self.act({"type": "pointer", "id": kind, "parameters": parameters, "actions": actions})

    def download(self, start):
        start()
        path = Path(self.firefox.event("browsingContext.downloadEnd")["filepath"])
        content = path.read_bytes()
        # A second file of this name would get a number.
        path.unlink()
        return path.name, content

    def screenshot(self, whole=False):
        origin = "document" if whole else "viewport"
        shot = self.send("browsingContext.captureScreenshot", origin=origin)
        return base64.b64decode(shot["data"])

    def pdf(self):
        a4 = {"width": 21.0, "height": 29.7}
        printed = self.send("browsingContext.print", page=a4, background=True)
        return base64.b64decode(printed["data"])


class Firefox:
    name = "firefox"

    def __init__(self, socket: websocket.WebSocket) -> None:
        self.socket, self.count, self.front = socket, 0, ""
        self.events: list[dict[str, Any]] = []
        self.send("session.new", capabilities={})
        events = ["log.entryAdded", "browsingContext.downloadEnd", "network.beforeRequestSent"]
        self.send("session.subscribe", events=events)
        tree = self.send("browsingContext.getTree", **{"moz:scope": "chrome"})
        self.window = tree["contexts"][0]["context"]

    def send(self, method: str, **parameters: Any) -> Any:
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv())).get("id") != self.count:
            if message["type"] == "event":
                self.events.append(message)
        assert message["type"] == "success", f"{method}: {message['message']}"
        return message["result"]

    def event(self, method: str) -> Any:
        while not (found := [event for event in self.events if event.get("method") == method]):
            self.events.append(json.loads(self.socket.recv()))
        self.events.remove(found[0])
        return found[0]["params"]

    def evaluate(self, context: str, function: str, argument: Any) -> Any:
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        target = {"context": context}
        done = self.send("script.evaluate", expression=call, target=target, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return json.loads(done["result"]["value"])

    @contextmanager
    def profile(self, device: Device, faults: list[str]) -> Iterator[Callable[[], Page]]:
        """As for Chromium, but `dark` and `touch` also change the tabs that are already open."""
        # BiDi cannot yet emulate these. For pointers, 1 is coarse, 2 is fine and 4 can hover.
        preferences = {
            "layout.css.prefers-color-scheme.content-override": 0 if device.dark else 1,
            "ui.primaryPointerCapabilities": 1 if device.touch else 6,
            "ui.allPointerCapabilities": 1 if device.touch else 6,
            "ui.useOverlayScrollbars": 1,
        }
        script = "all => Object.entries(all).forEach(one => Services.prefs.setIntPref(...one))"
        self.evaluate(self.window, script, preferences)
        user = self.send("browser.createUserContext")["userContext"]
        if device.prelude:
            prelude = f"() => {{ {device.prelude} }}"
            self.send("script.addPreloadScript", functionDeclaration=prelude, userContexts=[user])
        tabs = []

        def new_tab() -> Page:
            self.front = self.send("browsingContext.create", type="tab", userContext=user)[
                "context"
            ]
            tabs.append(self.front)
            page = FirefoxPage(self, self.front, device)
            page.resize(device.width, device.height)
            return page

        try:
            yield new_tab
        finally:
            self.send("browser.removeUserContext", userContext=user)
            for event in self.events:
                method, found = event["method"], event["params"]
                if method == "log.entryAdded" and found["source"].get("context") in tabs:
                    faults.append(found["text"])
                elif method == "network.beforeRequestSent" and found["context"] in tabs:
                    url = found["request"]["url"]
                    faults += [] if found["navigation"] or url.startswith("data:") else [url]
            self.events.clear()


@contextmanager
def chromium() -> Iterator[Chromium]:
    with sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=shutil.which("chromium")))


@contextmanager
def firefox(folder: Path) -> Iterator[Firefox]:
    """Keeps the profile and the downloads in `folder`, which must be empty."""
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        # One process for all tabs saves starting another for each test.
        "fission.autostart": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "dom.ipc.keepProcessesAlive.file": 1,
        "dom.ipc.keepProcessesAlive.web": 1,
    }
    lines = [f'user_pref("{key}", {json.dumps(value)});\n' for key, value in preferences.items()]
    (folder / "user.js").write_text("".join(lines), encoding="utf-8")
    program = shutil.which("firefox-esr") or "firefox"
    # System access lets `profile` set preferences while the browser runs.
    options = ["--headless", "--no-remote", "--remote-allow-system-access"]
    command = [program, *options, "--remote-debugging-port=0", "--profile", str(folder)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        notice = folder / "WebDriverBiDiServer.json"
        server = json.loads(until(lambda: notice.exists() and notice.read_text(encoding="utf-8")))
        address = f"ws://{server['ws_host']}:{server['ws_port']}/session"
        socket = websocket.create_connection(
            address, timeout=PATIENCE, suppress_origin=True, http_no_proxy=[server["ws_host"]]
        )
        yield Firefox(socket)
        socket.close()
    finally:
        process.terminate()
        process.wait()
