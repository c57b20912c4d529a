"""Poses of bare photographs beside COLMAP's.

VOXLOUPE_COLMAP names a Python with pycolmap 4.2, and VOXLOUPE_SETS lists the sets to run.
"""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inputs import Inputs
from program import Program

Centres = dict[str, list[float]]

MILLIMETRES = {"fountain": 1000, "herz-jesu": 1000, "dtu9": 1, "temple": 1000}
"""In a world unit of each set whose cameras were surveyed."""
FOLDERS = (
    *(f"views/{name}" for name in MILLIMETRES),
    *(
        f"views/{name}"
        for name in ("fox", "sceaux", "buddha", "brighton", "fern", "room", "bonsai")
    ),
    *(f"change/{name}" for name in ("pots", "cantina", "lounge", "printing")),
    "photos/caliterra",
)
IN_SEQUENCE = ("room", "bonsai", "caliterra")
"""COLMAP matches neighbours in these, since all pairs would take it many times as long."""


@dataclass(frozen=True)
class Result:
    centres: Centres
    clock: float
    processors: float


def centres_of(program: Program, source: Path) -> Centres:
    return {Path(row["name"]).stem: row["centre"] for row in program.report("info", source)["list"]}


def strip(program: Program, source: Path) -> Path:
    """Copies a set's photographs without their cameras."""
    folder = program.folder / source.name
    folder.mkdir()
    parts = [source / "before", source / "after"] if (source / "before").is_dir() else [source]
    for part in parts:
        for row in program.report("info", part)["list"]:
            prefix = "" if part == source else f"{part.name}-"
            shutil.copy(row["image"], folder / (prefix + Path(row["image"]).name))
    return folder


def median_error(found: Centres, truth: Centres) -> float:
    """After Umeyama's similarity."""
    a, b = (np.array([centres[name] for name in found]) for centres in (found, truth))
    a, b = a - a.mean(0), b - b.mean(0)
    u, spread, vt = np.linalg.svd(b.T @ a)
    signs = np.array([1, 1, np.linalg.det(u @ vt)])
    moved = spread @ signs / (a**2).sum() * a @ (u * signs @ vt).T
    return float(np.median(np.linalg.norm(moved - b, axis=1)))


def run_ours(program: Program, photographs: Path, backend: str) -> Result:
    clock, processors = time.perf_counter(), sum(os.times()[2:4])
    program.run("pose", photographs, "-o", "poses.json", "--backend", backend)
    clock, processors = time.perf_counter() - clock, sum(os.times()[2:4]) - processors
    return Result(centres_of(program, Path("poses.json")), clock, processors)


def run_colmap(python: str, photographs: Path) -> list[Result]:
    """By its incremental mapper and by its global one."""
    script = Path(__file__).with_name("colmap_peer.py")
    order = ["sequence"] if photographs.name in IN_SEQUENCE else []
    done = subprocess.run([python, script, photographs, *order], capture_output=True, check=True)
    return [Result(**result) for result in json.loads(done.stdout)]


def report_set(program: Program, source: Path, python: str | None) -> None:
    photographs = strip(program, source)
    backends = [name for name in program.backends("pose") if name != "opencl"]
    results = {name: [run_ours(program, photographs, name)] for name in backends}
    if python:
        results["COLMAP"] = run_colmap(python, photographs)
    for name, tried in results.items():
        error = ""
        if unit := MILLIMETRES.get(source.name):
            truth = centres_of(program, source)
            error = f"{unit * min(median_error(one.centres, truth) for one in tried):.2f}"
        print(
            f"| {source.name} | {name} "
            f"| {max(len(one.centres) for one in tried)} of {len(list(photographs.iterdir()))} "
            f"| {error} | {min(one.clock for one in tried):.1f} "
            f"| {min(one.processors for one in tried):.1f} |",
            flush=True,
        )


def report(program: Program, chosen: Inputs) -> None:
    python, names = os.environ.get("VOXLOUPE_COLMAP"), os.environ.get("VOXLOUPE_SETS")
    if not python:
        print("Skipped: COLMAP's figures, as VOXLOUPE_COLMAP names no Python with pycolmap.\n")
    print("pose: the whole command; COLMAP has the better of its two mappers in each column\n")
    print("| Set | By | Posed | Median error, mm | s | Processor s |\n|---|---|---|---|---|---|")
    sources = [source for folder in FOLDERS if (source := chosen.real(folder))]
    for source in sources or [chosen.demo / "visit1/views"]:
        if not names or source.name in names.split(","):
            report_set(program, source, python)
