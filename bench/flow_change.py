"""The peer of `change`: earlier photographs, warped by optical flow and subtracted."""

import cv2
import numpy as np

from ground import Array

NEAREST = 3
BLUR = 4.0
HALFWAY = 25.0
"""The distance in Lab that counts as a probability of one half."""


def grey(photograph: Array) -> Array:
    return np.asarray(cv2.cvtColor(photograph, cv2.COLOR_BGR2GRAY))


def homographies(later: Array, earlier: list[Array]) -> list[tuple[Array, Array]]:
    """The earlier photographs with the most matches on one plane, each with its homography."""
    sift = cv2.SIFT.create()
    points, features = sift.detectAndCompute(grey(later), None)
    found = []
    for photograph in earlier:
        others, their_features = sift.detectAndCompute(grey(photograph), None)
        pairs = cv2.BFMatcher().knnMatch(their_features, features, k=2)
        good = [best for best, second in pairs if best.distance < 0.8 * second.distance]
        if len(good) < 8:
            continue
        source = np.array([others[match.queryIdx].pt for match in good])
        target = np.array([points[match.trainIdx].pt for match in good])
        homography, inliers = cv2.findHomography(source, target, cv2.RANSAC, 5)
        if homography is not None:
            found.append((int(inliers.sum()), photograph, homography))
    return [entry[1:] for entry in sorted(found, key=lambda entry: -entry[0])[:NEAREST]]


def distance(later: Array, photograph: Array, homography: Array) -> Array:
    """NaN where the photograph does not reach."""
    height, width = later.shape[:2]
    opaque = cv2.cvtColor(photograph, cv2.COLOR_BGR2BGRA)
    flat = cv2.warpPerspective(opaque, homography, (width, height))
    matcher = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = matcher.calc(grey(later), grey(flat[..., :3]), np.zeros((height, width, 2), np.float32))
    places = np.moveaxis(np.mgrid[:height, :width][::-1], 0, 2).astype(np.float32) + flow
    warped = cv2.remap(flat, places[..., 0], places[..., 1], cv2.INTER_LINEAR)
    covered = warped[..., 3] == 255
    if not covered.any():
        return np.full((height, width), np.nan)
    own, other = (
        cv2.cvtColor(image[..., :3].astype(np.float32) / 255, cv2.COLOR_BGR2Lab)
        for image in (later, warped)
    )
    apart = own - other - np.median((own - other)[covered], axis=0)
    return np.where(covered, np.linalg.norm(apart * [0.5, 1, 1], axis=2), np.nan)


def probability(later: Array, earlier: list[Array]) -> Array:
    distances = [distance(later, *match) for match in homographies(later, earlier)]
    least = np.nan_to_num(np.fmin.reduce([np.full(later.shape[:2], np.nan), *distances]))
    blurred = cv2.GaussianBlur(least, (0, 0), BLUR)
    return np.asarray(blurred / (blurred + HALFWAY), np.float32)
