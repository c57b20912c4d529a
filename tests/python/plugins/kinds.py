"""Operations that take and make every kind of value, and some that go wrong."""

import enum
import multiprocessing
import os
import subprocess
import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np

import voxloupe as vl
from voxloupe import operation

kept: list[np.ndarray] = []


class Side(enum.Enum):
    LEFT = 1
    FAR_RIGHT = 2


@operation(name="echo-all")
def echo(
    image: vl.Image,
    words: str,
    count: Annotated[int, vl.Range(1, 9), vl.Unit("px"), "How many"] = 3,
    level: float | None = None,
    loud: Annotated[bool, vl.ADVANCED] = False,
    order: Literal[1, 2] = 2,
    side: Side = Side.FAR_RIGHT,
    sizes: tuple[int, ...] = (4, 5),
    table: Path | None = None,
    source: Path = Path("kinds.py"),
) -> vl.Field:
    """Spell the arguments.

    Args:
        level: A height that takes
            two lines.
    """
    given = words, count, level, loud, order, side.name, sizes, table and table.name, source.name
    return np.frombuffer(repr(given).encode(), np.uint8)


class Row(NamedTuple):
    kind: Literal["dim", "bright"]
    area: int
    box: vl.Box


class Findings(NamedTuple):
    mask: vl.Mask
    rows: list[Row]
    flow: vl.Field | None


@operation
def find(image: vl.Photograph, run: vl.Run, hidden: vl.Mask | None = None) -> Findings:
    mask = image[..., 0] > 0.5
    mask &= True if hidden is None else hidden == 0
    run.metric("marked", mask.sum())
    warnings.warn("mind the gap", stacklevel=1)
    rows = [Row("bright", mask.sum(), vl.Box((0, 0, 0, 1, 2, 3)))] if mask.any() else []
    return Findings(mask, rows, image[..., :2] if run.wanted("flow") else None)


@operation
def scaled(volume: Annotated[vl.Field, vl.VOLUME, np.float32], run: vl.Run) -> vl.Field:
    return volume * (run.spacing("volume") or [1])[0]


@operation
def brightness(views: vl.Views) -> Iterator[vl.Depth]:
    for view in views:
        yield view.image[..., 0] + np.float32(view.camera.fx)


@operation
def zoomed(views: vl.Views) -> vl.Views:
    return vl.Views(views, [replace(camera, fx=2 * camera.fx) for camera in views.cameras])


@operation
def copies(mesh: vl.Mesh, scene: vl.Scene) -> tuple[vl.Mesh, vl.Scene, vl.Points]:
    return vl.Mesh(mesh.vertices + 1, mesh.triangles), scene, vl.Points(mesh.vertices)


@operation
def baseline(left: vl.Image, rig: vl.Calibration) -> np.ndarray:
    return np.array([rig.baseline])


@operation
def first_seen(array: np.ndarray) -> np.ndarray:
    kept.append(array)
    return next(one for one in kept if one.shape == array.shape)


@operation
def measure(image: vl.Image, run: vl.Run) -> None:
    run.metric("mean", image.mean())


@operation
def as_a_network_gives(image: vl.Photograph) -> tuple[vl.Image, vl.Mask]:
    return image.transpose(2, 0, 1)[None], image.mean(axis=2, keepdims=True) > 0.5


@operation
def ended_children(image: vl.Image) -> np.ndarray:
    with subprocess.Popen(["sleep", "20"]) as child:
        child.terminate()
    forked = multiprocessing.get_context("fork").Process(target=time.sleep, args=[20])
    forked.start()
    forked.terminate()
    forked.join()
    return np.array([child.returncode, forked.exitcode])


@operation
def ends(image: vl.Image, run: vl.Run, by: str = "well") -> vl.Field:
    if by == "refusal":
        raise ValueError("it is too dark")
    if by == "bug":
        return image + np.zeros(99)
    if by == "writing":
        image[0] = 0
    if by == "crash":
        os.abort()
    if by == "sleep":
        run.progress(0.5, "Asleep")
        time.sleep(100)
    return None if by == "nothing" else np.array([os.getpid()])
