"""How well a label map fits its picture and the human segmentations of that picture."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def renumber(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1].reshape(labels.shape)


def achievable_accuracy(labels: Array, truth: Array) -> float:
    """The share of pixels that lie in their superpixel's main true region."""
    regions = int(truth.max()) + 1
    overlaps = np.bincount((labels * regions + truth).ravel(), None, (labels.max() + 1) * regions)
    return float(overlaps.reshape(-1, regions).max(axis=1).sum() / labels.size)


def explained_variation(labels: Array, image: Array) -> float:
    """The share of the colours' variance that the superpixels' means keep."""
    channels = (image - image.mean(axis=(0, 1))).reshape(labels.size, -1).T
    areas = np.bincount(labels.ravel())
    kept = sum((np.bincount(labels.ravel(), channel) ** 2 / areas).sum() for channel in channels)
    return float(kept / (channels**2).sum())


def compactness(labels: Array) -> float:
    """The mean over pixels of 4 pi area / perimeter^2, which is pi / 4 for a square."""
    areas = np.bincount(labels.ravel()).astype(float)
    perimeters = 4 * areas
    for one, next_one in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        perimeters -= 2 * np.bincount(one[one == next_one], None, areas.size)
    return float((4 * np.pi * areas**2 / perimeters**2).sum() / labels.size)


def scores(labels: Array, image: Array, truths: list[Array]) -> list[float]:
    """The count, ASA (NaN with no truths), explained variation and compactness."""
    labels = renumber(labels)
    accuracies = [achievable_accuracy(labels, truth) for truth in truths]
    accuracy = float(np.mean(accuracies)) if truths else np.nan
    return [labels.max() + 1, accuracy, explained_variation(labels, image), compactness(labels)]
