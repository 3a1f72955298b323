"""The shape of the Rust source: no import circles, and one meaning for each shared name."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [ROOT / "src", *sorted(ROOT.glob("crates/*/src"))]


def modules(source):
    """Each module's path and its code, without comments and tests."""
    found = {}
    for file in source.rglob("*.rs"):
        path = tuple(p for p in file.relative_to(source).with_suffix("").parts if p != "mod")
        if not {"tests", "main"} & set(path):
            code = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
            found[() if path == ("lib",) else path] = re.sub(r"//.*", "", code)
    return found


def paths(code, pattern=r"\b((?:crate|super)::(?:\w+::)*)(\{[^;]*\}|\w+)"):
    for prefix, rest in re.findall(pattern, code):
        for name in re.findall(r"[\w:]+", rest):
            yield (prefix + name).split("::")


def resolve(all_modules, module, names):
    """The module that defines an item, behind any re-exports."""
    for name in names:
        if name in ("crate", "super"):
            module = () if name == "crate" else module[:-1]
        elif (*module, name) in all_modules:
            module = (*module, name)
        else:
            exported = paths(all_modules[module], r"pub(?:\(\w+\))? use ((?:\w+::)+)([^;]*)")
            onward = [p for p in exported if p[-1] == name and (*module, p[0]) in all_modules]
            return resolve(all_modules, module, onward[0]) if onward else module
    return module


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.parent.name)
def test_the_files_and_folders_of_a_folder_form_no_circle(source):
    all_modules, uses = modules(source), defaultdict(set)
    for module, code in all_modules.items():
        for used in (resolve(all_modules, module, names) for names in paths(code)):
            depth = next((n for n, (a, b) in enumerate(zip(module, used)) if a != b), None)
            if depth is not None:
                uses[module[: depth + 1]].add(used[: depth + 1])
    assert len(list(TopologicalSorter(uses).static_order())) >= len(uses)


def test_a_type_that_other_files_can_name_is_the_only_one_of_that_name():
    places = defaultdict(list)
    for source in SOURCES:
        for module, code in modules(source).items():
            for name in re.findall(
                r"^pub(?:\(.*?\))? (?:struct|enum|trait|type) (\w+)", code, re.M
            ):
                places[name].append((source.parent.name, *module))
    assert len(places) > 100
    assert {name: found for name, found in places.items() if len(found) > 1} == {}
