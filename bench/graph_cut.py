"""The minimum-cut solver in `gaze-cut` and `cut`, beside Boykov and Kolmogorov's."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

import boykov
from boykov import Reals, Solved
from inputs import Inputs
from program import Program, ProgramError

PENALTY, INHIBIT = 14, 1023
# The folder of a pair, the step and the greatest disparity.
INSTANCES = [("tsukuba", 2, 16), ("tsukuba", 1, 15), ("teddy", 2, 60), ("cones", 2, 60)]
VOLUME_SIDE = 160
HARD = 1e9


def halved(path: Path, folder: Path) -> Path:
    image = np.asarray(cv2.imread(str(path)), np.uint8)
    half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    cv2.imwrite(str(folder / path.name), half)
    return folder / path.name


def gaze_instances(chosen: Inputs, folder: Path) -> list[tuple[str, tuple[Path, Path], int, int]]:
    """Without the published pairs, the timed one at a size that the peer has memory for."""
    found = [
        (name, (known.left, known.right), step, most)
        for name, step, most in INSTANCES
        if (known := chosen.pair(name))
    ]
    if found:
        return found
    pair = chosen.timed_pair
    paths = (halved(pair.left, folder), halved(pair.right, folder))
    return [(f"{chosen.pair_name}, halved", paths, 2, pair.levels // 2)]


def with_edges(terminals: Reals, picture: Reals, weight: float) -> tuple[Reals, Reals]:
    """Neighbours are cheap to part where the picture, whose last axis is colour, has an edge."""
    axes = range(picture.ndim - 1)
    steps = np.stack([((np.roll(picture, -1, axis) - picture) ** 2).sum(-1) for axis in axes])
    return terminals, weight * np.exp(-steps / (2 * steps.mean()))


def segmentations(chosen: Inputs) -> Iterator[tuple[str, tuple[Reals, Reals]]]:
    photograph = np.asarray(cv2.imread(str(chosen.photographs[0])), np.uint8)
    picture = cv2.resize(photograph, (1440, 960), interpolation=cv2.INTER_CUBIC).astype(float)
    bins = (picture // 32).astype(int) @ [64, 8, 1]
    middle = np.zeros(bins.shape, bool)
    middle[240:720, 360:1080] = True
    counts = [np.bincount(bins[part], minlength=512) + 1 for part in (~middle, middle)]
    likelihoods = np.stack([-np.log(count / count.sum())[bins] for count in counts])
    yield "Photograph, colour models", with_edges(likelihoods, picture, 50)
    seeds = np.zeros_like(likelihoods)
    seeds[0, 450:510, 630:810] = seeds[1, [0, -1]] = seeds[1, :, [0, -1]] = HARD
    yield "Photograph, hard seeds", with_edges(seeds, picture, 50)
    z, y, x = np.indices((VOLUME_SIDE,) * 3) / 9
    solid = np.sin(x) * np.cos(y) + np.sin(y) * np.cos(z) + np.sin(z) * np.cos(x) > 0
    volume = solid + np.random.default_rng(0).normal(0, 0.6, solid.shape)
    costs = np.stack([volume**2, (volume - 1) ** 2])
    yield "Noisy volume", with_edges(costs, volume[..., None], 0.6)


def report_row(
    program: Program, name: str, nodes: int, theirs: Solved, words: tuple[object, ...]
) -> None:
    flow = program.report(*words)["metrics"]["flow"]
    if abs(flow - theirs.flow) > 1e-7 * flow:
        raise ProgramError(f"{name}: our flow is {flow}, and the peer's {theirs.flow}")
    cpu = program.time("cpu", *words, "--threads", len(os.sched_getaffinity(0)))
    on_gpu = "cuda" in program.backends(str(words[0]))
    gpu_ms = f"{program.time('cuda', *words).steady_ms:.3g}" if on_gpu else "skipped"
    print(
        f"| {name} | {nodes} | {flow:.9g} | {gpu_ms} | {cpu.steady_ms:.0f} "
        f"| {theirs.solve_ms:.0f} | {theirs.solve_ms / cpu.steady_ms:.1f} "
        f"| {cpu.peak_mib * 2**20 / nodes:.1f} ({theirs.bytes_a_node:.0f}) |"
    )


def report(program: Program, chosen: Inputs) -> None:
    print(
        "| Minimum cut, ms | Nodes | Flow | CUDA | CPU | BK's solve | Times faster "
        "| Bytes a node, with inputs (BK) |\n" + "|---" * 8 + "|"
    )
    for name, paths, step, greatest in gaze_instances(chosen, program.folder):
        model = ("--cost", "sad", "--step", step, "--min-disparity", 0, "--max-disparity", greatest)
        energy = ("--penalty-x", PENALTY, "--penalty-y", PENALTY, "--inhibit", INHIBIT)
        report_row(
            program,
            f"{name}, step {step}, 0 to {greatest}",
            boykov.gaze_costs(paths, step, greatest)[..., 1:].size,
            boykov.apart(boykov.solve_gaze, paths, step, greatest, PENALTY, INHIBIT),
            ("gaze-cut", *paths, "-o", "found.npy", *model, *energy, "--no-subpixel"),
        )
    for name, (terminals, neighbours) in segmentations(chosen):
        np.save(program.folder / "terminals.npy", terminals.astype(np.float32))
        np.save(program.folder / "neighbours.npy", neighbours.astype(np.float32))
        theirs = boykov.apart(boykov.solve_grid, terminals, neighbours)
        words = ("cut", "terminals.npy", "neighbours.npy", "-o", "mask.npy")
        report_row(program, name, terminals[0].size, theirs, words)
    print()
