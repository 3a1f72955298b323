"""Shows the native module's running tasks."""

import importlib
import sys
from typing import Any, TypeAlias

# A task's label, its steps so far, and its total, which is 0 if that is unknown.
Task: TypeAlias = tuple[str, int, int]

_wanted: bool | None = None


def show_progress(wanted: bool | None = True) -> None:
    """Turns progress on or off. `None` is the default: it shows on a terminal and in a notebook."""
    global _wanted
    _wanted = wanted


class Bars:
    """The progress of one call: a tqdm bar for each task, or without tqdm one line of text."""

    def __init__(self) -> None:
        self._wanted = True if _wanted is None and "ipykernel" in sys.modules else _wanted
        self._bars: dict[int, Any] = {}
        self._line = ""
        try:
            self._tqdm = importlib.import_module("tqdm.auto").tqdm
        except ImportError:
            self._tqdm = None

    def show(self, tasks: dict[int, Task]) -> None:
        if self._wanted is False or sys.stderr is None:
            return
        if self._tqdm:
            self._show_bars(tasks)
        elif self._wanted or sys.stderr.isatty():
            self._show_line(tasks)

    def close(self) -> None:
        self.show({})

    def _show_bars(self, tasks: dict[int, Task]) -> None:
        for ended in sorted(self._bars.keys() - tasks.keys(), reverse=True):
            self._bars.pop(ended).close()
        for number, (label, done, total) in tasks.items():
            if number not in self._bars:
                self._bars[number] = self._tqdm(
                    desc=_printable(label),
                    total=total or None,
                    leave=False,
                    # None leaves it to tqdm, which shows a bar only on a terminal.
                    disable=False if self._wanted else None,
                    bar_format="{l_bar}{bar}| {remaining} left" if total else "{desc}: {elapsed}",
                )
            bar = self._bars[number]
            bar.update(min(done, total) - bar.n)

    def _show_line(self, tasks: dict[int, Task]) -> None:
        def text(label: str, done: int, total: int) -> str:
            return f"{label} {min(done / total, 1):.0%}" if total else label

        line = _printable(", ".join(text(*task) for task in tasks.values()))[:79]
        if line != self._line:
            print(f"\r{line:{len(self._line)}}", end="" if line else "\r", file=sys.stderr)
            sys.stderr.flush()
            self._line = line


def _printable(label: str) -> str:
    """A label may hold a file's name, and a terminal would act on control characters in it."""
    return "".join(character if character.isprintable() else " " for character in label)
