"""The time and memory of each stereo preset, beside SGBM on the same threads."""

import os
import shutil
import time
from pathlib import Path

import cv2

import sgbm
from inputs import Inputs, Pair
from program import Program

FOLDER_PAIRS = 40


def resize(program: Program, pair: Pair, width: int, height: int) -> tuple[Path, Path]:
    paths = program.folder / "left.ppm", program.folder / "right.ppm"
    for source, path in zip((pair.left, pair.right), paths, strict=True):
        cv2.imwrite(str(path), cv2.resize(sgbm.read_image(source), (width, height)))
    return paths


def ranged_pair(left: Path, right: Path, levels: int) -> tuple[object, ...]:
    return (left, right, "--min-disparity", 0, "--max-disparity", levels - 1)


def match_words(left: Path, right: Path, levels: int) -> tuple[object, ...]:
    return ("stereo", *ranged_pair(left, right, levels))


def report_size(program: Program, left: Path, right: Path, levels: int, presets: list[str]) -> None:
    height, width = sgbm.read_image(left).shape[:2]
    title = f"{width}x{height}x{levels}: ms (MiB)"
    print(f"\n| {title} | {' | '.join(presets)} | SGBM {cv2.__version__} |")
    print("|---" * (len(presets) + 2) + "|")
    cores = len(os.sched_getaffinity(0))
    places = [("cuda", 1)] if "cuda" in program.backends("stereo") else []
    for backend, threads in places + [("cpu", count) for count in sorted({1, cores})]:
        words = (*match_words(left, right, levels), "-o", "found.npy", "--threads", threads)
        timings = [program.time(backend, *words, "--preset", preset) for preset in presets]
        cells = [f"{timing.steady_ms:.2f} ({timing.peak_mib:.0f})" for timing in timings]
        on_cpu = backend == "cpu"
        where = f"CPU, threads: {threads}" if on_cpu else timings[0].device
        peer = f"{sgbm.milliseconds(left, right, levels, threads):.1f}" if on_cpu else ""
        print(f"| {where} | {' | '.join(cells)} | {peer} |")


def report_strips(program: Program, pair: Pair) -> None:
    words = match_words(*resize(program, pair, 6000, 4000), 320)
    print()
    for backend in program.backends("stereo"):
        report = program.report(
            *words, "-o", "found.npy", "--max-memory", "2G", "--backend", backend
        )
        print(
            f"6000x4000x320 in 2 GiB on {report['device']}: {report['compute_ms']:.0f} ms, "
            f"{report['peak_bytes'] / 2**20:.0f} MiB, {report['metrics']['strips']} strips"
        )


def report_folders(program: Program, pair: Pair) -> None:
    folders = program.folder / "lefts", program.folder / "rights"
    for source, folder in zip((pair.left, pair.right), folders, strict=True):
        folder.mkdir()
        for index in range(FOLDER_PAIRS):
            shutil.copy(source, folder / f"{index}.png")
    words = (*match_words(*folders, pair.levels), "-o", "out/{name}.png", "--preset", "fast")
    for label, flags in (("overlapped", ()), ("in turn", ("--max-memory", "2G"))):
        start = time.perf_counter()
        program.run(*words, *flags)
        print(
            f"{FOLDER_PAIRS} pairs, PNG to PNG, fast, {label}: {time.perf_counter() - start:.2f} s"
        )


def report(program: Program, chosen: Inputs) -> None:
    pair = chosen.timed_pair
    print(f"stereo on {chosen.pair_name}, with the range given")
    report_size(program, pair.left, pair.right, pair.levels, ["fast", "default", "paper"])
    report_size(program, *resize(program, pair, 1920, 1080), 256, ["fast", "default"])
    report_strips(program, pair)
    report_folders(program, pair)
    print()
