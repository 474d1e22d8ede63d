"""The `koga` command."""

import signal
import sys

from . import _koga


def main() -> None:
    # Python's own handler of Ctrl-C would run only once the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = "koga" if __name__ == "__main__" else sys.argv[0]
    sys.exit(_koga.main([program, *sys.argv[1:]]))


if __name__ == "__main__":
    main()
