"""Photographs of a made-up flight over rough ground, as many as are wanted."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

WIDTH, HEIGHT, FOCAL = 400, 300, 400.0
ALTITUDE, RELIEF = 400.0, 50.0
"""Lengths are in texels of the ground, each about as wide as a pixel."""
STEP = np.array([WIDTH, HEIGHT]) * 0.3


def noise(random: np.random.Generator, size: Array, grain: int) -> Array:
    """From about 0 to 1, with a new value every `grain` texels."""
    coarse = random.random(size[::-1] // grain + 2, np.float32)
    return np.asarray(cv2.resize(coarse, size.tolist(), interpolation=cv2.INTER_CUBIC))


def photograph(paint: Array, heights: Array, centre: Array) -> Array:
    """Straight down. Each ray is lengthened or shortened until it ends on the ground."""
    down, across = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
    slopes = (across - (WIDTH - 1) / 2) / FOCAL, ((HEIGHT - 1) / 2 - down) / FOCAL
    x, y, z = (float(coordinate) for coordinate in centre)
    reached = np.zeros_like(down)
    for _ in range(6):
        place = x + (z - reached) * slopes[0], y + (z - reached) * slopes[1]
        reached = cv2.remap(heights, *place, cv2.INTER_LINEAR)
    return np.asarray(cv2.remap(paint, *place, cv2.INTER_LINEAR))


def fly(folder: Path, columns: int, rows: int, posed: bool) -> dict[str, Array]:
    """Writes the photographs in the order of the flight, and gives their true centres."""
    random = np.random.default_rng(1)
    size = (STEP * (columns, rows)).astype(int) + 2 * WIDTH
    shade = sum(noise(random, size, grain) for grain in (3, 7, 19)) / np.float32(3)
    paint = np.clip(400 * shade - 72, 0, 255).astype(np.uint8)
    heights = RELIEF * noise(random, size, 200)
    lens = np.array([[FOCAL, 0, (WIDTH - 1) / 2], [0, -FOCAL, (HEIGHT - 1) / 2], [0, 0, 1]])
    lens[:, 2] *= -1
    folder.mkdir(parents=True)
    centres: dict[str, np.ndarray] = {}
    for row in range(rows):
        for column in range(columns)[:: -1 if row % 2 else 1]:
            centre = np.append(WIDTH + STEP * (column, row), ALTITUDE) + random.normal(0, 6, 3)
            name = f"{len(centres):05}"
            cv2.imwrite(str(folder / f"{name}.jpg"), photograph(paint, heights, centre))
            if posed:
                np.savetxt(folder / f"{name}_P.txt", lens @ np.c_[np.eye(3), -centre])
            centres[name] = centre
    return centres
