"""What the suites of the package share."""

import subprocess
from pathlib import Path

import numpy as np

import voxloupe

PROGRAM = Path(voxloupe.__file__).parent / "bin/voxloupe"
BUILD = PROGRAM.resolve().parent
SOURCE = Path(__file__).parents[2]
SAMPLES = SOURCE / "tests/samples"


def command(*words: object) -> str:
    return subprocess.run(
        [PROGRAM, *map(str, words)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def texture(height: int, width: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def shifted_pair(disparity: int = 6) -> tuple[np.ndarray, np.ndarray]:
    """Both are strided views of one picture."""
    wide = texture(48, 96 + disparity)
    return wide[:, :-disparity], wide[:, disparity:]


def distances(mask: np.ndarray, spacing: object = 1) -> np.ndarray:
    """To the nearest zero, by brute force."""
    steps = np.argwhere(np.ones_like(mask))[:, None] - np.argwhere(mask == 0)
    return np.linalg.norm(steps * spacing, axis=2).min(axis=1).reshape(mask.shape)
