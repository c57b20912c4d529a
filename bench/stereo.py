"""Stereo with default settings against OpenCV's three-way SGBM, on 128 disparities."""

import os
import statistics
import time
from pathlib import Path

import cv2
import numpy as np
from inputs import Inputs
from numpy.typing import NDArray
from program import Program

LEVELS = 128
Disparity = NDArray[np.float32]


def read_image(path: Path) -> "cv2.typing.MatLike":
    image = cv2.imread(str(path))
    if image is None:
        raise SystemExit(f"{path}: cannot be read")
    return image


def bad_2(found: Disparity, truth: Disparity) -> float:
    """The percentage of known pixels that are over 2 px wrong, once holes are filled by rows."""
    filled = found.copy()
    for row in filled:
        known = np.flatnonzero(np.isfinite(row))
        if known.size:
            after = np.searchsorted(known, np.arange(row.size)).clip(max=known.size - 1)
            farther = np.minimum(row[known[after]], row[known[(after - 1).clip(min=0)]])
            np.copyto(row, farther, where=~np.isfinite(row))
    right = np.abs(filled - truth) <= 2
    return 100 * (1 - float(right[np.isfinite(truth)].mean()))


def sgbm(chosen: Inputs, threads: int) -> tuple[float, Disparity]:
    """Timed on the pair as it is; scored with a margin, without which it skips the left edge."""
    pair = [read_image(path) for path in (chosen.left, chosen.right)]
    cv2.setNumThreads(threads)
    matcher = cv2.StereoSGBM.create(
        0, LEVELS, 3, 216, 864, 1, 15, 10, 100, 2, cv2.STEREO_SGBM_MODE_SGBM_3WAY
    )
    seconds = []
    for _ in range(8):
        start = time.perf_counter()
        matcher.compute(pair[0], pair[1])
        seconds.append(time.perf_counter() - start)
    wide = [np.pad(image, ((0, 0), (LEVELS, 0), (0, 0)), mode="edge") for image in pair]
    sixteenths = matcher.compute(wide[0], wide[1])[:, LEVELS:].astype(np.float32)
    sixteenths[sixteenths < 0] = np.nan
    return 1000 * statistics.median(seconds[1:]), (sixteenths / 16).astype(np.float32)


def report(program: Program, chosen: Inputs) -> None:
    program.run("convert", chosen.true_disparity, "truth.npy", "--kind", "disparity")
    truth = np.load(program.folder / "truth.npy")
    height, width = truth.shape
    print(f"stereo: {chosen.pair_name}, {width}x{height}x{LEVELS}\n")
    print("| Matcher | Runs on | ms | First run, ms | MiB | Bad-2, % |\n|---|---|---|---|---|---|")
    words = ("stereo", chosen.left, chosen.right, "-o", "found.npy", "--max-disparity", LEVELS - 1)

    def print_ours(backend: str, threads: int) -> None:
        timing = program.time(backend, *words, "--threads", threads)
        errors = bad_2(np.load(program.folder / "found.npy"), truth)
        where = f"CPU, {threads} threads" if backend == "cpu" else timing.device
        print(
            f"| Voxloupe | {where} | {timing.steady_ms:.2f} | {timing.first_ms:.1f} "
            f"| {timing.peak_mib:.0f} | {errors:.2f} |"
        )

    if "cuda" in program.backends("stereo"):
        print_ours("cuda", 1)
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        print_ours("cpu", threads)
        peer_ms, found = sgbm(chosen, threads)
        errors = bad_2(found, truth)
        print(
            f"| OpenCV {cv2.__version__} | CPU, {threads} threads | {peer_ms:.2f} | | | {errors:.2f} |"
        )
    print()
