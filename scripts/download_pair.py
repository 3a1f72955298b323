#!/usr/bin/env python3
"""Calls `lexmap download`, which takes the same arguments, but keeps whole files by default.

The command is $LEXMAP, or else `lexmap` on the PATH, or else this checkout's own.
"""

import os
import shutil
import sys
from pathlib import Path

MANIFEST = Path(__file__).resolve().parent.parent / "Cargo.toml"


def main() -> None:
    installed = os.environ.get("LEXMAP") or shutil.which("lexmap")
    built = ["cargo", "run", "--quiet", "--release", "--manifest-path", str(MANIFEST), "--"]
    command = [*([installed] if installed else built), "download", "--max-words=all"]
    os.execvp(command[0], [*command, *sys.argv[1:]])


if __name__ == "__main__":
    main()
