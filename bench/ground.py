"""Which pixels of an aerial survey several views see, judged without any dense model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Survey:
    """COLMAP's text model of one RADIAL camera, in a frame whose z is up."""

    size: tuple[int, int]
    lens: Array
    distortion: Array
    poses: dict[str, tuple[Array, Array]]
    ground_height: float


def rows_of(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith("#")]


def read_survey(model: Path) -> Survey:
    width, height, focal, x, y, first, second = map(float, rows_of(model / "cameras.txt")[0][2:])
    poses = {}
    for row in rows_of(model / "images.txt")[::2]:
        real, axis, shift = float(row[1]), np.array(row[2:5], float), np.array(row[5:8], float)
        sine = np.linalg.norm(axis)
        poses[Path(row[9]).stem] = cv2.Rodrigues(axis / sine * 2 * np.arctan2(sine, real))[0], shift
    return Survey(
        (int(width), int(height)),
        np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]]),
        np.array([first, second, 0, 0]),
        poses,
        float(np.median([float(row[3]) for row in rows_of(model / "points3D.txt")])),
    )


def seen_twice(survey: Survey, name: str, others: list[str]) -> Array:
    """The pixels of a view whose point on level ground falls in at least two of the other views.

    Trees stand nearer the cameras, where pictures overlap less, so this errs on the high side.
    """
    width, height = survey.size
    pixels = np.mgrid[:height, :width][::-1].reshape(2, -1).T + 0.5
    ideal = cv2.undistortPoints(pixels[:, None], survey.lens, survey.distortion)[:, 0]
    rotation, shift = survey.poses[name]
    centre, rays = -shift @ rotation, np.column_stack([ideal, np.ones(len(ideal))]) @ rotation
    points = centre + rays * (survey.ground_height - centre[2]) / rays[:, 2:]
    sightings = np.zeros(len(points), int)
    for rotation, shift in (survey.poses[other] for other in others):
        local = points @ rotation.T + shift
        ideal = local[:, :2] / local[:, 2:]
        square = (ideal**2).sum(axis=1, keepdims=True)
        gain = 1 + square * (survey.distortion[0] + square * survey.distortion[1])
        at = ideal * gain * survey.lens[0, 0] + survey.lens[:2, 2]
        sightings += ((at >= 0) & (at < survey.size)).all(axis=1)
    return sightings.reshape(height, width) >= 2
