"""The peer: OpenCV's three-way SGBM, with tuned settings."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from clock import median_ms


def read_image(path: Path) -> "cv2.typing.MatLike":
    image = cv2.imread(str(path))
    if image is None:
        raise SystemExit(f"{path}: cannot be read")
    return image


def create(levels: int) -> "cv2.StereoSGBM":
    mode = cv2.STEREO_SGBM_MODE_SGBM_3WAY
    return cv2.StereoSGBM.create(0, levels, 3, 216, 864, 1, 15, 10, 100, 2, mode)


def milliseconds(left: Path, right: Path, levels: int, threads: int) -> float:
    images = read_image(left), read_image(right)
    cv2.setNumThreads(threads)
    matcher = create(levels)
    return median_ms(lambda: matcher.compute(*images), runs=7)


def disparity(left: Path, right: Path, levels: int) -> NDArray[np.float32]:
    """With a margin, without which SGBM leaves out the left edge."""
    margin = -(-levels // 16) * 16
    wide = [np.pad(read_image(p), ((0, 0), (margin, 0), (0, 0)), "edge") for p in (left, right)]
    found = create(margin).compute(wide[0], wide[1])[:, margin:].astype(np.float32)
    found[found < 0] = np.nan
    found /= 16
    return found
