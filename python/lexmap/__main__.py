"""The `lexmap` command."""

import signal
import sys

from . import _lexmap


def main() -> int:
    # Python's handler would wait for the command to end. Outputs are atomic, so it may just die.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _lexmap.main(["lexmap", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
