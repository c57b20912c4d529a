"""Boykov and Kolmogorov's max-flow through PyMaxflow, each solve in a process of its own."""

import importlib
import importlib.util
import multiprocessing
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Integers = NDArray[np.int64]
INFINITE = 1 << 40


@dataclass(frozen=True)
class Solved:
    flow: float
    solve_ms: float
    """Without building the graph."""
    bytes_a_node: float


def resident_bytes() -> int:
    return 4096 * int(Path("/proc/self/statm").read_text().split()[1])


def measure(build: Callable[[], Any]) -> Solved:
    before = resident_bytes()
    graph = build()
    start = time.perf_counter()
    flow = graph.maxflow()
    elapsed = 1000 * (time.perf_counter() - start)
    return Solved(flow, elapsed, (resident_bytes() - before) / graph.get_node_count())


def arcs(rank: int, *steps: tuple[int, ...]) -> Reals:
    structure = np.zeros((3,) * rank)
    for step in steps:
        structure[tuple(1 + along for along in step)] = 1
    return structure


def widened(image: Integers) -> Integers:
    wide = np.repeat(image, 2, axis=1)[:, :-1]
    wide[:, 1::2] = (image[:, :-1] + image[:, 1:] + 1) >> 1
    return wide


def gaze_costs(paths: tuple[Path, Path], step: int, greatest: int) -> Integers:
    left, right = (np.asarray(cv2.imread(str(path)), np.int64) for path in paths)
    if step == 1:
        left, right = widened(left), widened(right)
    x = np.arange(left.shape[1])
    reaches = [np.minimum(label, np.minimum(x, x[::-1])) for label in range(greatest // step + 1)]
    return np.stack([abs(left[:, x + e] - right[:, x - e]).sum(2) for e in reaches], axis=2)


def solve_gaze(
    paths: tuple[Path, Path], step: int, greatest: int, penalty: int, inhibit: int
) -> Solved:
    """The gaze-line model with the cost `sad`, from disparity 0."""
    costs = gaze_costs(paths, step, greatest)

    def build() -> Any:
        size = costs[..., 1:].size
        graph = importlib.import_module("maxflow").Graph[int](size, 5 * size)
        nodes = graph.add_grid_nodes(costs[..., 1:].shape)
        lower, upper = nodes[..., :-1].ravel(), nodes[..., 1:].ravel()
        graph.add_edges(lower, upper, costs[..., 1:-1].ravel(), np.full(lower.size, INFINITE))
        graph.add_grid_edges(nodes, penalty, arcs(3, (1, 0, 0), (0, 1, 0)), symmetric=True)
        graph.add_grid_edges(nodes, inhibit, arcs(3, (0, 1, -1), (0, -1, -1)), symmetric=False)
        graph.add_grid_tedges(nodes[..., 0], costs[..., 0], 0)
        graph.add_grid_tedges(nodes[..., -1], 0, costs[..., -1])
        return graph

    return measure(build)


def grid_graph(terminals: Reals, neighbours: Reals) -> tuple[Any, Any]:
    """The graph and its nodes, for the arrays of `cut` with symmetric neighbours."""
    rank, size = len(neighbours), terminals[0].size
    graph = importlib.import_module("maxflow").Graph[float](size, rank * size)
    nodes = graph.add_grid_nodes(terminals[0].shape)
    for step, weights in zip(np.eye(rank, dtype=int), neighbours, strict=True):
        graph.add_grid_edges(nodes, weights, arcs(rank, tuple(step)), symmetric=True)
    graph.add_grid_tedges(nodes, *terminals)
    return graph, nodes


def solve_grid(terminals: Reals, neighbours: Reals) -> Solved:
    return measure(lambda: grid_graph(terminals, neighbours)[0])


def apart(solve: Callable[..., Solved], *arguments: object) -> Solved:
    """A fresh process has no freed memory to reuse. All is NaN without PyMaxflow."""
    if not importlib.util.find_spec("maxflow"):
        return Solved(np.nan, np.nan, np.nan)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(solve, arguments)
