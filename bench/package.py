"""Whole calls from Python, beside the packages that their users would otherwise call."""

import importlib
import importlib.util
import os
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np

import boykov
import sgbm
from boykov import resident_bytes
from distance import scattered
from graph_cut import segmentations
from inputs import Inputs
from program import Program
from superpixels import mosaic

Call = Callable[[], object]
Race = tuple[str, Call, Call]

CALLS = 100_000
SECONDS_A_RACE = 2


def medians_ms(*calls: Call) -> list[float]:
    """They take turns, so that a busy machine slows all alike. The first turn warms up."""
    turns: list[list[float]] = []
    start = time.perf_counter()
    while len(turns) < 4 or (len(turns) < 1000 and time.perf_counter() - start < SECONDS_A_RACE):
        turns.append([])
        for call in calls:
            before = time.perf_counter()
            call()
            turns[-1].append(1000 * (time.perf_counter() - before))
    return [statistics.median(times) for times in zip(*turns[1:], strict=True)]


def stereo_races(voxloupe: Any, chosen: Inputs, options: dict[str, object]) -> Iterator[Race]:
    paths = chosen.timed_pair.left, chosen.timed_pair.right
    for width, height, levels in (160, 120, 16), (1242, 375, 128), (1920, 1080, 256):
        pair = [cv2.resize(sgbm.read_image(path), (width, height)) for path in paths]
        ours = partial(voxloupe.stereo, *pair, min_disparity=0, max_disparity=levels - 1, **options)
        for preset in "fast", "default":
            title = f"`stereo`, {preset}, {width}×{height}×{levels} | SGBM"
            yield title, partial(ours, preset=preset), partial(sgbm.create(levels).compute, *pair)


def distance_races(voxloupe: Any, _chosen: Inputs, options: dict[str, object]) -> Iterator[Race]:
    for side in 64, 512, 4096:
        mask = scattered((side, side), 0.01)
        theirs = partial(cv2.distanceTransform, mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        title = f"`edt`, {side}×{side} | `distanceTransform`"
        yield title, partial(voxloupe.edt, mask, **options), theirs


def superpixel_races(voxloupe: Any, chosen: Inputs, options: dict[str, object]) -> Iterator[Race]:
    slic = importlib.import_module("skimage.segmentation").slic
    for width, height, count in (128, 128, 64), (1920, 1080, 2000):
        image = mosaic(chosen.photographs, width, height)
        ours = partial(voxloupe.superpixels, image, count=count, **options)
        yield f"`superpixels`, {width}×{height} | SLIC", ours, partial(slic, image, count)


def cut_races(voxloupe: Any, chosen: Inputs, options: dict[str, object]) -> Iterator[Race]:
    def theirs(terminals: boykov.Reals, neighbours: boykov.Reals) -> object:
        graph, nodes = boykov.grid_graph(terminals, neighbours)
        graph.maxflow()
        return graph.get_grid_segments(nodes)

    _, whole = next(segmentations(chosen))
    for step in 15, 3, 1:
        arrays = [np.ascontiguousarray(array[:, ::step, ::step]) for array in whole]
        title = "`cut`, {2}×{1} | PyMaxflow".format(*arrays[0].shape)
        yield title, partial(voxloupe.cut, *arrays, **options), partial(theirs, *arrays)


def report_peers(voxloupe: Any, chosen: Inputs) -> None:
    peers = [
        ("cv2", stereo_races),
        ("cv2", distance_races),
        ("skimage", superpixel_races),
        ("maxflow", cut_races),
    ]
    for absent in {peer for peer, _ in peers if not importlib.util.find_spec(peer)}:
        print(f"\nSkipped: the figures for {absent}, which is not installed.")
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        cv2.setNumThreads(threads)
        print(f"\n| ms, threads: {threads} | Peer | Voxloupe | The peer's | Times faster |")
        print("|---" * 5 + "|")
        options: dict[str, object] = {"backend": "cpu", "threads": threads}
        for peer, races in peers:
            if importlib.util.find_spec(peer):
                for title, *calls in races(voxloupe, chosen, options):
                    ours, theirs = medians_ms(*calls)
                    print(f"| {title} | {ours:.3g} | {theirs:.4g} | {theirs / ours:.1f} |")


def report_growth(voxloupe: Any) -> None:
    """Arrays, points and views are kept for a while, and let go in a random order."""
    mask, disparity = np.eye(16, dtype=np.uint8), np.full((8, 8), 2, np.float32)
    cameras = [voxloupe.Camera(8, 8, 9, 9, 4, 4, centre=(x, 0, 0)) for x in (0, 1)]
    calls: list[Call] = [
        lambda: voxloupe.edt(mask.copy(), backend="cpu")[1:],
        lambda: voxloupe.run("edt", mask, outputs=["nearest"], backend="cpu"),
        partial(
            voxloupe.unproject, disparity, calibration=voxloupe.Calibration(*cameras), backend="cpu"
        ),
        lambda: voxloupe.set_scale(voxloupe.Views([mask[:8, :8].copy()] * 2, cameras))[0],
    ]
    kept: list[object] = [None] * 100
    choose, sizes = random.Random(0), []
    for count in CALLS // 10, CALLS:
        for _ in range(count):
            kept[choose.randrange(len(kept))] = choose.choice(calls)()
        sizes.append(resident_bytes())
    print(f"{CALLS} calls grow the process by {(sizes[1] - sizes[0]) // 1024} KiB")


def report_tensors(voxloupe: Any, chosen: Inputs) -> None:
    mask = scattered((4096, 4096), 0.01)
    pair = [voxloupe.open(path) for path in (chosen.timed_pair.left, chosen.timed_pair.right)]
    ranged = {"min_disparity": 0, "max_disparity": chosen.timed_pair.levels - 1}
    cases: list[tuple[str, str, list[Any], dict[str, object]]] = [
        ("`edt`, 4096×4096", "edt", [mask], {}),
        (f"`stereo`, fast, {chosen.pair_name}", "stereo", pair, {"preset": "fast", **ranged}),
        (f"`stereo`, default, {chosen.pair_name}", "stereo", pair, {**ranged}),
    ]
    print("\n| Tensor to tensor, ms | Library | The call | Its kernels |\n|---|---|---|---|")
    for name, place in {"torch": {"device": "cuda"}, "cupy": {}}.items():
        if not importlib.util.find_spec(name):
            print(f"| Skipped, since it is not installed | {name} | | |")
            continue
        for title, operation, arrays, options in cases:
            tensors = [importlib.import_module(name).asarray(array, **place) for array in arrays]
            (call_ms,) = medians_ms(partial(getattr(voxloupe, operation), *tensors, **options))
            runs = (voxloupe.run(operation, *tensors, **options) for _ in range(51))
            kernels_ms = statistics.median(run.compute_ms for run in runs)
            print(f"| {title} | {name} | {call_ms:.3f} | {kernels_ms:.3f} |")


def report(program: Program, chosen: Inputs) -> None:
    # That of the program's build tree, or else the installed one.
    sys.path.insert(0, str(program.path.parent / "python"))
    voxloupe = importlib.import_module("voxloupe")
    tiny = np.eye(16, dtype=np.uint8)
    (tiny_ms,) = medians_ms(lambda: voxloupe.edt(tiny, backend="cpu"))
    print(f"`edt` on 16×16 takes {1000 * tiny_ms:.1f} µs a call")
    report_growth(voxloupe)
    if "cuda" in program.backends("edt"):
        report_tensors(voxloupe, chosen)
    report_peers(voxloupe, chosen)
    print()
