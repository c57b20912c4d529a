"""A wheel's `voxloupe` command. It lies outside the package, whose import would slow its start."""

import os
import signal
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "voxloupe", "bin", "voxloupe")
    os.environ.setdefault("VOXLOUPE_PYTHON", sys.executable)
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["voxloupe", *sys.argv[1:]])
