"""Poses a folder with pycolmap 4.2, and prints the cameras' centres and the times as JSON.

It keeps COLMAP's defaults, but for one camera shared by photographs that all have one size.
It is a program of its own, since pycolmap needs another NumPy than Debian's OpenCV.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pycolmap  # type: ignore[import-not-found]


def timed(call: Callable[[], Any]) -> tuple[Any, list[float]]:
    """The result, and the seconds of the clock and of the processors."""
    clock, processors = time.perf_counter(), time.process_time()
    result = call()
    return result, [time.perf_counter() - clock, time.process_time() - processors]


def centres(models: dict[int, Any]) -> dict[str, list[float]]:
    if not models:
        return {}
    largest = max(models.values(), key=lambda model: model.num_reg_images())
    images = (largest.image(number) for number in largest.reg_image_ids())
    return {Path(image.name).stem: list(image.projection_center()) for image in images}


def main(photographs: Path, in_sequence: bool, folder: Path) -> None:
    database = folder / "features.db"
    pictures = (pycolmap.Bitmap.read(path, False) for path in photographs.iterdir())
    has_one_size = len({(picture.width, picture.height) for picture in pictures}) == 1
    mode = pycolmap.CameraMode.SINGLE if has_one_size else pycolmap.CameraMode.AUTO

    def match() -> None:
        pycolmap.extract_features(database, photographs, camera_mode=mode)
        (pycolmap.match_sequential if in_sequence else pycolmap.match_exhaustive)(database)

    matching = timed(match)[1]
    results = []
    for mapper in (pycolmap.incremental_mapping, pycolmap.global_mapping):
        models, seconds = timed(lambda run=mapper: run(database, photographs, folder))  # type: ignore[misc]
        clock, processors = (a + b for a, b in zip(matching, seconds, strict=True))
        results.append({"centres": centres(models), "clock": clock, "processors": processors})
    print(json.dumps(results))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2:] == ["sequence"], Path(scratch))
