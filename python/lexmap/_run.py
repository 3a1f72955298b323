"""Running a config."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _convert, _lexmap
from ._convert import Space, StrPath


class Results(dict[str, Any]):
    """The content of results.json, by language if the config has `sources`, or a sweep's table.

    It prints as the command's table, and stands for its `folder` wherever a path is taken.
    """

    def __init__(self, folder: StrPath, content: Mapping[str, Any], table: str) -> None:
        super().__init__(content)
        self.folder = Path(folder)
        self._table = table

    def __str__(self) -> str:
        return self._table

    def __fspath__(self) -> str:
        return str(self.folder)


def run(
    config: StrPath | Mapping[str, Any],
    out: StrPath | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    source: StrPath | Space | None = None,
    target: StrPath | Space | None = None,
    force: bool = False,
) -> Results:
    """Runs a config, given as a file or a dict, and saves the run's folder.

    Args:
        config: Paths in a file are relative to it, and those in a dict to the working folder.
            A dict's `source` and `target`, or their `path`, may be spaces in memory.
        out: The folder, in place of the config's `output`.
        overrides: Values for dotted keys, as in `{"mapping.components": 100}`.
        source: A file, KeyedVectors or `(words, vectors)`, in place of the config's `source.path`.
        target: The same for `target.path`.
        force: Replace the folder's tables even if they have been edited.
    """
    settings = dict(config) if isinstance(config, Mapping) else {}
    changes = dict(overrides or {})
    spaces = {}
    for side, given in [("source", source), ("target", target)]:
        inline = _take_space(settings, side)
        vectors = inline if given is None else given
        if isinstance(vectors, str | os.PathLike):
            changes[f"{side}.path"] = vectors
        elif vectors is not None:
            spaces[side] = _convert.space(vectors, side)
    given_as = settings if isinstance(config, Mapping) else config
    folder, content, table = _lexmap.run(
        _settings(given_as, changes, out, force), spaces.get("source"), spaces.get("target")
    )
    return Results(folder, json.loads(content), table)


def sweep(
    config: StrPath | Mapping[str, Any],
    out: StrPath | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Results:
    """Runs every combination in a config's `sweep` block, and saves the sweep's folder.

    The arguments are those of `run`, but the vectors must be files. Cells that are up to date are
    kept. A cell that fails gives a warning, and its row has the reason under `errors`.
    """
    folder, content, table = _lexmap.sweep(_settings(config, overrides or {}, out, force))
    return Results(folder, json.loads(content), table)


def _settings(
    config: StrPath | Mapping[str, Any],
    overrides: Mapping[str, Any],
    out: StrPath | None,
    force: bool,
) -> tuple[StrPath | None, str, list[tuple[str, str]], StrPath | None, bool]:
    changes = [(key, _convert.yaml(value)) for key, value in overrides.items()]
    if isinstance(config, Mapping):
        return None, _convert.yaml(config), changes, out, force
    return config, "", changes, out, force


def _take_space(settings: dict[str, Any], side: str) -> Any:
    block = settings.get(side)
    if _convert.is_space(block):
        return settings.pop(side)
    if isinstance(block, Mapping) and _convert.is_space(block.get("path")):
        settings[side] = dict(block)
        return settings[side].pop("path")
    return None
