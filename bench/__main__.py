"""Times stereo and render on each backend that works here, and OpenCV's SGBM beside them."""

import argparse
import os
import tempfile
from pathlib import Path

import inputs
import render
import stereo
from program import Program


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/voxloupe"))
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("VOXLOUPE_DATA"),
        help="the folder of real data (default: $VOXLOUPE_DATA, or else the demo town)",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = Program(arguments.program.resolve(), Path(folder))
        chosen = inputs.real(arguments.data.resolve()) if arguments.data else inputs.demo(program)
        stereo.report(program, chosen)
        render.report(program, chosen)


main()
