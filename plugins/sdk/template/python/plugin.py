from typing import Annotated

import numpy as np

import voxloupe


@voxloupe.operation
def IDENTIFIER(
    image: voxloupe.Photograph,
    gain: Annotated[float, voxloupe.Range(0, 20)] = 4,
) -> voxloupe.Image:
    """Find an image's edges.

    Args:
        image: Any image
        gain: Brightens faint edges
    """
    grey = image.mean(axis=2)  # A photograph is (height, width, 3), from 0 to 1.
    padded = np.pad(grey, 1, mode="edge")
    across = padded[1:-1, 2:] - padded[1:-1, :-2]
    down = padded[2:, 1:-1] - padded[:-2, 1:-1]
    edges = np.minimum(gain * np.hypot(across, down), 1)
    return edges
