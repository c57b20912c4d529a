"""How near a mesh lies to a true surface that is known from depth maps."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SAMPLES_A_CELL = 2
"""Along each axis. A nearest sample is farther than its surface, so scores err on the low side."""
FLAT = 1e-4
"""Inverse depth is linear on a plane. It may bend by this share and still be interpolated."""
EXACT_KD_TREE = 4


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float

    @property
    def f_score(self) -> float:
        return 2 * self.precision * self.recall / max(self.precision + self.recall, 1e-30)


def read_triangles(path: Path) -> Array:
    """The corners of a coloured PLY mesh as Voxloupe writes it, by triangle, corner and axis."""
    header, _, body = path.read_bytes().partition(b"end_header\n")
    counts = [int(line.split()[2]) for line in header.splitlines() if line.startswith(b"element")]
    real = "<f8" if b"double x" in header else "<f4"
    vertices = np.frombuffer(body, [("at", real, 3), ("colour", "u1", 3)], counts[0])
    faces = np.frombuffer(body, [("count", "u1"), ("corners", "<u4", 3)], -1, vertices.nbytes)
    return np.asarray(vertices["at"][faces["corners"]])


def thin_out(points: Array, spacing: float) -> Array:
    """One point from each occupied cube, so that a surface counts by its area."""
    cubes = ((points - points.min(axis=0)) / spacing).astype(np.int64)
    names = np.ravel_multi_index(tuple(cubes.T), tuple(cubes.max(axis=0) + 1))
    return points[np.unique(names, return_index=True)[1]]


def sample_mesh(triangles: Array, cell: float) -> Array:
    """Points at random, evenly by area."""
    sides = triangles[:, 1:] - triangles[:, :1]
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) / 2
    ends = np.cumsum(areas, dtype=float) * (SAMPLES_A_CELL / cell) ** 2
    chosen = np.searchsorted(ends, np.arange(0.5, ends[-1]))
    shares = np.random.default_rng(0).random((len(chosen), 2, 1), np.float32)
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    return np.asarray(triangles[chosen, 0] + (shares * sides[chosen]).sum(axis=1))


def double_rows(inverse_depth: Array) -> Array:
    """Puts a row between each two, which is NaN unless a plane runs through both."""
    bend = np.abs(np.diff(inverse_depth, 2, axis=0, prepend=np.nan, append=np.nan))
    flat = bend < FLAT * inverse_depth
    doubled = np.repeat(inverse_depth, 2, axis=0)[:-1]
    between = (inverse_depth[:-1] + inverse_depth[1:]) / 2
    doubled[1::2] = np.where(flat[:-1] | flat[1:], between, np.nan)
    return doubled


def sample_depth(depth_file: Path, camera_file: Path) -> Array:
    """The points that a view sees, at every half pixel."""
    numbers = np.array(camera_file.read_text().split(), float)
    lens, rotation, shift = numbers[:9].reshape(3, 3), numbers[9:18].reshape(3, 3), numbers[18:]
    inverse_depth = double_rows(double_rows(1 / np.load(depth_file)).T).T
    rows, columns = np.nonzero(np.isfinite(inverse_depth))
    pixels = np.stack([columns / 2 + 0.5, rows / 2 + 0.5, np.ones(len(rows))], axis=1)
    seen = pixels @ np.linalg.inv(lens).T / inverse_depth[rows, columns, None]
    return np.asarray((seen - shift) @ rotation, np.float32)


def sample_truth(visit: Path, cell: float) -> Array:
    """All that at least one view of a demo's visit sees."""
    views = [
        sample_depth(depth, visit / "views" / f"{depth.stem}.txt")
        for depth in sorted((visit / "depth").glob("*.npy"))
    ]
    return thin_out(np.concatenate(views), cell / SAMPLES_A_CELL)


def distances(points: Array, targets: Array) -> Array:
    """From each point to the nearest target."""
    targets = targets.astype(np.float32)
    tree = cv2.flann.Index(targets, {"algorithm": EXACT_KD_TREE})
    return np.sqrt(tree.knnSearch(points.astype(np.float32), 1, params={"checks": -1})[1][:, 0])


def scores(mesh: Path, truth: Array, cell: float, tolerances: tuple[int, ...]) -> list[Score]:
    """One for each tolerance, in cells."""
    found = sample_mesh(read_triangles(mesh), cell)
    to_truth, to_mesh = distances(found, truth) / cell, distances(truth, found) / cell
    return [
        Score(float(np.mean(to_truth <= cells)), float(np.mean(to_mesh <= cells)))
        for cells in tolerances
    ]
