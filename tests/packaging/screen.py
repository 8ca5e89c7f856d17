"""A virtual screen, with a window manager and a keyboard."""

import os
import subprocess
import time
from contextlib import contextmanager


def eventually(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


class Screen:
    def __init__(self, display):
        self.display, self.environment = display, os.environ | {"DISPLAY": display}

    def ask(self, *command):
        options = {"env": self.environment, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, timeout=60, **options).stdout.strip()

    def wait_for(self, title):
        active = ("xdotool", "getactivewindow", "getwindowname")
        eventually(lambda: self.ask(*active).partition(" — ")[0] == title, f"the window {title}")

    def press(self, title, keys):
        self.wait_for(title)
        self.ask("xdotool", "key", keys)

    def enter(self, title, text):
        self.wait_for(title)
        self.ask("xdotool", "type", text)
        self.ask("xdotool", "key", "Return")

    def clipboard(self):
        return self.ask("xclip", "-out", "-selection", "clipboard")


@contextmanager
def virtual_screen():
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24"]
    with running([*server, "-nolisten", "tcp"], stdout=subprocess.PIPE) as xvfb:
        screen = Screen(f":{int(xvfb.stdout.readline())}")
        ready = ["openbox", "--sm-disable", "--startup", "echo ready"]
        with running(ready, env=screen.environment, stdout=subprocess.PIPE) as manager:
            assert "ready\n" in manager.stdout
            yield screen
