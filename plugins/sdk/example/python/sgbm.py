"""OpenCV's semi-global block matcher, beside Voxloupe's own."""

from typing import Annotated, NamedTuple

import cv2
import numpy as np

import voxloupe


class Disparities(NamedTuple):
    """
    opencv: What OpenCV finds
    ours: What `stereo` finds over the same range
    """

    opencv: Annotated[voxloupe.Disparity, voxloupe.Unit("px")]
    ours: Annotated[voxloupe.Disparity, voxloupe.Unit("px")] | None


@voxloupe.operation
def sgbm(
    left: voxloupe.Photograph,
    right: voxloupe.Photograph,
    run: voxloupe.Run,
    disparities: Annotated[int, voxloupe.Range(16, 512), voxloupe.Unit("px")] = 64,
    radius: Annotated[int, voxloupe.Range(0, 5), voxloupe.Unit("px")] = 2,
) -> Disparities:
    """Match a rectified pair with OpenCV's SGBM.

    Args:
        left: The left image
        right: The right image
        disparities: How many to search, from 0; rounded up to a multiple of 16
        radius: Of the block that is compared
    """
    count, side = -(-disparities // 16) * 16, 2 * radius + 1
    if left.shape != right.shape or left.shape[1] <= count + side:
        raise ValueError("the images must have one size, and be wider than the search")
    pair = [np.rint(255 * image).astype(np.uint8) for image in (left, right)]
    matcher = cv2.StereoSGBM.create(0, count, side, 24 * side**2, 96 * side**2, 1)
    sixteenths = matcher.compute(pair[0], pair[1])
    opencv = np.where(sixteenths < 0, np.nan, sixteenths / 16).astype(np.float32)
    if not run.wanted("ours"):
        return Disparities(opencv, None)
    ours = voxloupe.stereo(*pair, min_disparity=0, max_disparity=count - 1)
    apart = abs(ours - opencv)
    run.metric("within_1_px", (apart <= 1).sum() / max(np.isfinite(apart).sum(), 1))
    return Disparities(opencv, ours)
