"""What it costs to run a plugin in the worker, beside the same one in the program's process."""

import os
import shutil
from functools import partial
from unittest.mock import patch

import numpy as np

from clock import median_ms
from distance import scattered
from inputs import Inputs
from program import Program

SIZES = [(640, 480), (1920, 1080), (4096, 4096)]
REPEATS = {"cpu": 60, "cuda": 1500}
"""Enough runs to outweigh the spread of the time that a process takes to start."""
PLACES = [("--in-process",), ()]


def run_ms(program: Program, backend: str, place: tuple[str, ...]) -> float:
    """By the clock, since `compute_ms` leaves the crossing out. Starting and files cancel out."""
    words = ("edt", "mask.npy", "-o", "distance.npy", "--backend", backend, *place, "--repeat")
    counts = (1, 1 + REPEATS[backend])
    few, many = (median_ms(partial(program.run, *words, count)) for count in counts)
    return (many - few) / REPEATS[backend]


def report(program: Program, _chosen: Inputs) -> None:
    # A copy of a bundled plugin counts as a user's own.
    folder = program.folder / "plugins"
    folder.mkdir(exist_ok=True)
    shutil.copy(program.path.parent / "lib/voxloupe/edt.so", folder)
    print("edt, ms a run\n\n| Size | Backend | In the process | In the worker | More | Times |")
    print("|---|---|---|---|---|---|")
    with patch.dict(os.environ, VOXLOUPE_PLUGIN_PATH=str(folder)):
        for width, height in SIZES:
            np.save(program.folder / "mask.npy", scattered((height, width), 0.01))
            for backend in program.backends("edt"):
                inside, apart = (run_ms(program, backend, place) for place in PLACES)
                figures = (inside, apart, apart - inside, apart / inside)
                print(f"| {width}x{height} | {backend} |", *(f"{x:.2f} |" for x in figures))
        inside, apart = (
            median_ms(partial(program.run, "edt", "--help", *place), 21) for place in PLACES
        )
        print(f"| Starting the program | | {inside:.1f} | {apart:.1f} | | |")
    program.run("new-plugin", "sketch", "--python")
    cache = str(program.folder / "cache")
    with patch.dict(os.environ, VOXLOUPE_PLUGIN_PATH="sketch", XDG_CACHE_HOME=cache):
        start_ms = median_ms(partial(program.run, "edt", "--help"), 21)
    print(f"| Starting with a plugin in Python | | | {start_ms:.1f} | | |")
