"""Measures the operations on each backend that works here, with their peers beside them."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import bayes
import change
import distance
import gaze_defaults
import graph_cut
import growth
import package
import poses
import reconstruct
import render
import sharing
import stereo_accuracy
import stereo_speed
import superpixels
import surface
import viewer
import waiting
import worker
from inputs import (
    BRIGHTON,
    BSDS,
    CANTINA,
    FOX,
    KITCHEN,
    KITTI,
    MIDDLEBURY_2003,
    MIDDLEBURY_2014,
    PAIR_FOLDERS,
    POTS,
    TEMPLE,
    TOWN,
    Inputs,
)
from program import Program, ProgramError

CUDA, GPUS = ("cuda",), ("cuda", "opencl")


@dataclass(frozen=True)
class Part:
    report: Callable[[Program, Inputs], None]
    backends: tuple[str, ...]
    """Those besides the CPU that have rows of their own."""
    folders: tuple[str, ...]
    """The real data that it runs on."""


PARTS = {
    "speed": Part(stereo_speed.report, CUDA, (KITTI,)),
    "accuracy": Part(stereo_accuracy.report, (), PAIR_FOLDERS),
    "render": Part(render.report, GPUS, (TOWN,)),
    "pose": Part(poses.report, CUDA, poses.FOLDERS),
    "many-poses": Part(growth.report_poses, (), ()),
    "reconstruct": Part(reconstruct.report, GPUS, (TEMPLE, BRIGHTON, KITCHEN)),
    "many-tiles": Part(growth.report_tiles, (), ()),
    "bayes": Part(bayes.report, GPUS, (TOWN,)),
    "change": Part(change.report, GPUS, (POTS, CANTINA, TEMPLE, BRIGHTON, TOWN)),
    "cut": Part(graph_cut.report, CUDA, (MIDDLEBURY_2003, BSDS)),
    "gaze-cut": Part(gaze_defaults.report, CUDA, (MIDDLEBURY_2003, MIDDLEBURY_2014, KITTI)),
    "edt": Part(distance.report, CUDA, ()),
    "superpixels": Part(superpixels.report, CUDA, (BSDS,)),
    "surface": Part(surface.report, CUDA, ()),
    "viewer": Part(viewer.report, CUDA, (TEMPLE, KITTI)),
    "orbit": Part(viewer.report_orbit, CUDA, (FOX,)),
    "python": Part(package.report, CUDA, (KITTI, BSDS)),
    "reopening": Part(waiting.report_reopening, (), (POTS,)),
    "frames": Part(waiting.report_frames, CUDA, (POTS, KITTI)),
    "worker": Part(worker.report, CUDA, ()),
    "sharing": Part(sharing.report, (), ()),
}


def run_part(name: str, program: Program, chosen: Inputs) -> bool:
    """A failure ends only its own part, since all of them together take long."""
    part = PARTS[name]
    print(f"\n## {name}\n")
    # No operation runs on more backends than render.
    for backend in sorted(set(part.backends) - set(program.backends("render"))):
        print(f"Skipped: the figures for {backend}, which does not work here.\n")
    if absent := [folder for folder in part.folders if not chosen.real(folder)]:
        print(f"Skipped: the figures for {', '.join(absent)}, which --data does not hold.\n")
    try:
        part.report(program, chosen)
    except ProgramError as error:
        print(f"\nFailed: {error}")
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/voxloupe"))
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("VOXLOUPE_DATA"),
        help="the folder of real data (default: $VOXLOUPE_DATA); the demo stands in for the rest",
    )
    parser.add_argument("--only", choices=PARTS, help="run just this part")
    parser.add_argument("--good-fox", type=Path, help="the scene to orbit, if no GPU can make it")
    arguments = parser.parse_args()
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder")
    with tempfile.TemporaryDirectory() as folder:
        program = Program(arguments.program.resolve(), Path(folder))
        paths = (arguments.data, arguments.good_fox)
        chosen = Inputs(program, *(path.resolve() if path else None for path in paths))
        names = [arguments.only] if arguments.only else PARTS
        if failed := [name for name in names if not run_part(name, program, chosen)]:
            sys.exit(f"These parts failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
