"""Measures the operations on each backend that works here, with their peers beside them."""

import argparse
import os
import tempfile
from pathlib import Path

import bayes
import distance
import graph_cut
import inputs
import reconstruct
import render
import stereo_accuracy
import stereo_speed
import superpixels
import surface
from program import Program

REPORTS = {
    "speed": stereo_speed.report,
    "accuracy": stereo_accuracy.report,
    "render": render.report,
    "reconstruct": reconstruct.report,
    "bayes": bayes.report,
    "cut": graph_cut.report,
    "edt": distance.report,
    "superpixels": superpixels.report,
    "surface": surface.report,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/voxloupe"))
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("VOXLOUPE_DATA"),
        help="the folder of real data (default: $VOXLOUPE_DATA, or else the demo town)",
    )
    parser.add_argument("--only", choices=REPORTS, help="run just this part")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = Program(arguments.program.resolve(), Path(folder))
        chosen = inputs.real(arguments.data.resolve()) if arguments.data else inputs.demo(program)
        for name in [arguments.only] if arguments.only else REPORTS:
            REPORTS[name](program, chosen)


if __name__ == "__main__":
    main()
