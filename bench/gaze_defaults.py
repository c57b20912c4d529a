"""`gaze-cut` with its default energy, on pairs up to the size that fills a GPU."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from inputs import Inputs, Pair
from program import Program, ProgramError
from sgbm import read_image
from stereo_speed import ranged_pair, resize

ENLARGED = (2964, 2000)
MOSAIC = (7, 6, 1)
"""Copies down, across and in depth."""
LONG_MS = 1000


@dataclass(frozen=True)
class Case:
    name: str
    words: tuple[object, ...]


def whole(name: str, pair: Pair) -> Case:
    return Case(name, (pair.left, pair.right))


def mosaic(program: Program, pair: Pair) -> tuple[Path, Path]:
    paths = program.folder / "left-mosaic.ppm", program.folder / "right-mosaic.ppm"
    for source, path in zip((pair.left, pair.right), paths, strict=True):
        cv2.imwrite(str(path), np.tile(read_image(source), MOSAIC))
    return paths


def gpu_cases(program: Program, chosen: Inputs) -> Iterator[Case]:
    yield whole(chosen.pair_name, chosen.timed_pair)
    if pair := chosen.pair("Motorcycle"):
        yield whole("Motorcycle", pair)
        enlarged = ranged_pair(*resize(program, pair, *ENLARGED), 271)
        yield Case("Motorcycle enlarged, band 4", (*enlarged, "--band", 4))
        yield Case("A mosaic of Motorcycle", ranged_pair(*mosaic(program, pair), 73))


def report_row(program: Program, case: Case, backend: str) -> None:
    words = ("gaze-cut", *case.words, "-o", "found.npy", "--backend", backend)
    try:
        found = program.report(*words)
    except ProgramError as error:
        if "memory" not in str(error):
            raise
        print(f"| {case.name} | Skipped: {error} | | | |")
        return
    if found["compute_ms"] < LONG_MS:
        found = program.report(*words, "--repeat", 3)
    print(
        f"| {case.name} | {found['device']} | {found['metrics']['nodes']:,.0f} "
        f"| {found['peak_bytes'] / 2**30:.2f} | {found['compute_ms']:.0f} |"
    )


def report(program: Program, chosen: Inputs) -> None:
    print("| gaze-cut with its defaults | Runs on | Nodes | GiB | ms |\n" + "|---" * 5 + "|")
    backends = program.backends("gaze-cut")
    if teddy := chosen.pair("teddy"):
        for backend in backends:
            report_row(program, whole("teddy", teddy), backend)
    if "cuda" in backends:
        for case in gpu_cases(program, chosen):
            report_row(program, case, "cuda")
    print()
