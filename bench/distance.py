"""The distance transform beside OpenCV and the edt package on the CPU, and CuPy on a GPU."""

import importlib
import importlib.util
import os
from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from clock import median_ms
from inputs import Inputs
from program import Program, Timing

Mask = NDArray[np.uint8]
Shape = tuple[int, ...]

DENSITIES = {"0.01%": 0.0001, "1%": 0.01, "50%": 0.5}
BALLS = 64
GPU_SHAPES = [(1024,) * 2, (4096,) * 2, (8192,) * 2, (256,) * 3, (512,) * 3]
TENFOLD_SHAPES = [((2590,) * 2, (8190,) * 2), ((200,) * 3, (431,) * 3)]
HEADING = f"| {' | '.join(DENSITIES)} | Balls | Bytes an element |\n|---|---|---|---|---|---|"


def scattered(shape: Shape, density: float) -> Mask:
    return (np.random.default_rng(0).random(shape, np.float32) >= density).astype(np.uint8)


def balls(shape: Shape) -> Mask:
    random, mask = np.random.default_rng(0), np.ones(shape, np.uint8)
    for _ in range(BALLS):
        radius = int(random.uniform(0.02, 0.08) * shape[0])
        centre = [int(random.integers(side)) for side in shape]
        box = tuple(slice(max(at - radius, 0), min(at + radius + 1, shape[0])) for at in centre)
        squares = sum((axis - at) ** 2 for axis, at in zip(np.ogrid[box], centre, strict=True))
        mask[box][squares <= radius**2] = 0
    return mask


def masks(shape: Shape) -> Iterator[Mask]:
    yield from (scattered(shape, density) for density in DENSITIES.values())
    yield balls(shape)


def opencv_ms(mask: Mask, threads: int) -> float:
    cv2.setNumThreads(threads)
    distance = np.empty(mask.shape, np.float32)
    return median_ms(
        lambda: cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE, distance)
    )


def package_ms(mask: Mask, threads: int) -> float:
    transform = importlib.import_module("edt").edt
    return median_ms(partial(transform, mask.view(bool), parallel=threads))


def cupy_ms(mask: Mask, _threads: int) -> float:
    transform = importlib.import_module("cupyx.scipy.ndimage").distance_transform_edt
    on_device = importlib.import_module("cupy").asarray(mask)
    timed = importlib.import_module("cupyx.profiler").benchmark(
        lambda: transform(on_device, float64_distances=False), n_repeat=11, n_warmup=2
    )
    return 1000 * float(np.median(timed.gpu_times))


def time_ours(program: Program, mask: Mask, backend: str, threads: int, *flags: str) -> Timing:
    np.save(program.folder / "mask.npy", mask)
    words = ("edt", "mask.npy", "-o", "distance.npy", "--threads", threads)
    return program.time(backend, *words, *flags)


def report_row(
    program: Program, shape: Shape, backend: str, threads: int, peer: Callable[[Mask, int], float]
) -> list[float]:
    """Prints both times for each mask, and returns our speed over the peer's."""
    cells, ratios = [], []
    for mask in masks(shape):
        timing, theirs = time_ours(program, mask, backend, threads), peer(mask, threads)
        cells.append(f"{timing.steady_ms:.3g} ({theirs:.4g})")
        ratios.append(theirs / timing.steady_ms)
    # Beyond the mask's byte and the distance's four.
    extra = timing.peak_mib * 2**20 / mask.size - 5
    print(f"| {'x'.join(map(str, shape))} | {' | '.join(cells)} | {extra:.2f} |")
    return ratios


def report_gpu(program: Program) -> None:
    has_peer = importlib.util.find_spec("cupy") is not None
    if not has_peer:
        print("\nSkipped: the figures for CuPy, which is not installed.")
    print(f"\n| CUDA, ms (CuPy) {HEADING}")
    peer = cupy_ms if has_peer else lambda _mask, _threads: float("nan")
    ratios = np.array([report_row(program, shape, "cuda", 1, peer) for shape in GPU_SHAPES])
    mean = np.exp(np.log(ratios).mean())
    print(f"\nSpeed over CuPy's: {mean:.1f} in geometric mean, and {ratios.min():.1f} at least")


def report_growth(program: Program, backend: str, threads: int) -> None:
    for shapes in TENFOLD_SHAPES:
        small, large = (time_ours(program, balls(s), backend, threads).steady_ms for s in shapes)
        print(f"{backend}, balls, {shapes[0]} to {shapes[1]}: {large / small:.1f} times as long")


def report_nearest(program: Program, backend: str, threads: int) -> None:
    mask = scattered((4096,) * 2, DENSITIES["1%"])
    plain = time_ours(program, mask, backend, threads).steady_ms
    nearest = time_ours(program, mask, backend, threads, "--nearest", "sites.npy").steady_ms
    print(f"{backend}, 1% of {mask.shape}: {nearest / plain:.1f} times as long")


def report(program: Program, _chosen: Inputs) -> None:
    cores = len(os.sched_getaffinity(0))
    for threads in sorted({1, cores}):
        print(f"\n| edt, threads: {threads}, ms (OpenCV in 2D, the edt package in 3D) {HEADING}")
        report_row(program, (4096,) * 2, "cpu", threads, opencv_ms)
        report_row(program, (256,) * 3, "cpu", threads, package_ms)
    backends = program.backends("edt")
    if "cuda" in backends:
        report_gpu(program)
    print("\nAt ten times the elements:")
    for backend in backends:
        report_growth(program, backend, cores)
    print("\nWith --nearest:")
    for backend in backends:
        report_nearest(program, backend, cores)
    print()
