"""The quality and time of superpixels, beside OpenCV's SLIC on the same threads."""

import importlib
import math
import os
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from clock import median_ms
from inputs import Inputs
from program import Program, Timing
from superpixel_quality import Array, scores

COUNTS = [266, 640]
SLIC_RULER = 30
SLIC_ITERATIONS = 10
# Width, height and count. The last has ten times the pixels and the count of the one before.
SIZES = [(481, 321, 640), (1920, 1080, 2000), (6072, 3415, 20000)]
HAS_SLIC = hasattr(cv2, "ximgproc")


def read(path: Path, flags: int = cv2.IMREAD_COLOR) -> Array:
    return np.asarray(cv2.imread(str(path), flags))


def slic(image: Array, count: int) -> Array:
    ximgproc = importlib.import_module("cv2.ximgproc")
    size = int(math.sqrt(image.shape[0] * image.shape[1] / count))
    lab = cv2.cvtColor(image, cv2.COLOR_BGR2Lab)
    segmenter = ximgproc.createSuperpixelSLIC(lab, ximgproc.SLIC, size, SLIC_RULER)
    segmenter.iterate(SLIC_ITERATIONS)
    segmenter.enforceLabelConnectivity()
    return np.asarray(segmenter.getLabels())


def our_labels(program: Program, photograph: Path, count: int) -> Array:
    program.run("superpixels", photograph, "-o", "labels.npy", "--count", count)
    return np.asarray(np.load(program.folder / "labels.npy"))


def report_quality(program: Program, photographs: list[Path]) -> None:
    print(f"\n| Mean of {len(photographs)} | Count | ASA | Explained variation | Compactness |")
    print("|---" * 5 + "|")
    for count in COUNTS:
        rows: dict[str, list[list[float]]] = {}
        for photograph in photographs:
            image = read(photograph)
            truth_files = photograph.parent.glob(f"{photograph.stem}_gt*.png")
            truths = [read(path, cv2.IMREAD_UNCHANGED) for path in truth_files]
            found = {"Voxloupe": our_labels(program, photograph, count)}
            if HAS_SLIC:
                found["SLIC"] = slic(image, count)
            for method, labels in found.items():
                rows.setdefault(method, []).append(scores(labels, image, truths))
        for method, row in rows.items():
            print("| {} | {:.0f} | {:.4f} | {:.3f} | {:.2f} |".format(method, *np.mean(row, 0)))


def mosaic(photographs: list[Path], width: int, height: int) -> Array:
    """Photographs side by side, so that a larger picture has as much detail in each pixel."""
    first = read(photographs[0])
    tiles = [tile for tile in map(read, photographs) if tile.shape == first.shape]
    rows, columns = math.ceil(height / first.shape[0]), math.ceil(width / first.shape[1])
    strips = [
        np.hstack([tiles[(row * columns + column) % len(tiles)] for column in range(columns)])
        for row in range(rows)
    ]
    return np.ascontiguousarray(np.vstack(strips)[:height, :width])


def our_timing(program: Program, image: Array, count: int, backend: str, threads: int) -> Timing:
    cv2.imwrite(str(program.folder / "picture.ppm"), image)
    words = ("picture.ppm", "-o", "labels.npy", "--count", count, "--threads", threads)
    return program.time(backend, "superpixels", *words)


def report_speed(program: Program, photographs: list[Path]) -> None:
    cases = [(mosaic(photographs, width, height), count) for width, height, count in SIZES]
    titles = [f"{width}x{height}, {count}" for width, height, count in SIZES]
    print(f"\n| ms (MiB) | {' | '.join(titles)} | Growth at ten times the size |")
    print("|---" * (len(SIZES) + 2) + "|")
    places = [("cuda", 1)] if "cuda" in program.backends("superpixels") else []
    places += [("cpu", threads) for threads in sorted({1, len(os.sched_getaffinity(0))})]
    for backend, threads in places:
        timings = [our_timing(program, image, count, backend, threads) for image, count in cases]
        cells = [f"{timing.steady_ms:.2f} ({timing.peak_mib:.0f})" for timing in timings]
        growth = timings[-1].steady_ms / timings[-2].steady_ms
        where = f"CPU, threads: {threads}" if backend == "cpu" else timings[0].device
        print(f"| {where} | {' | '.join(cells)} | {growth:.1f} |")
        if backend == "cpu" and HAS_SLIC:
            cv2.setNumThreads(threads)
            cells = [f"{median_ms(partial(slic, *case)):.0f}" for case in cases[:-1]]
            print(f"| SLIC {cv2.__version__}, threads: {threads} | {' | '.join(cells)} | | |")


def report(program: Program, chosen: Inputs) -> None:
    print("superpixels" if HAS_SLIC else "superpixels; SLIC needs opencv-contrib-python-headless")
    report_quality(program, chosen.photographs)
    report_speed(program, chosen.photographs)
    print()
