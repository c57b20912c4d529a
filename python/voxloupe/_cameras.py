"""Cameras and stereo rigs."""

import operator
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Literal, Self, TypeAlias

import numpy as np

from voxloupe import _abi, _context, _core
from voxloupe._arrays import Array, to_numpy
from voxloupe._stored import Source, Stored

Lens: TypeAlias = Literal["perspective", "fisheye"]

_LENSES: tuple[Lens, ...] = ("perspective", "fisheye")
_LAYOUT = struct.Struct("Iii 5d 9d 3d 8d iI 3i 5d")  # of vlp_camera
_UNKNOWN_POSE = 1


def _numbers(given: Array, shape: tuple[int, ...], name: str) -> Array:
    array = np.array(to_numpy(given), float)
    if array.size != np.prod(shape):
        raise _core.UsageError(f"a camera's {name} has the shape {shape}, not {array.shape}")
    array = array.reshape(shape)
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False)
class Camera:
    """It has x right, y down and z forward, and its first pixel's centre is (0.5, 0.5).

    With (x, y, z) = rotation @ (X - centre), the point X falls at (fx x + skew y, fy y) / z +
    (cx, cy), but for distortion. That is OpenCV's k1, k2, p1, p2, k3, k4, k5 and k6, or k1 to k4
    for a fisheye.
    """

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    skew: float = 0
    rotation: Array = field(default_factory=lambda: np.eye(3))
    centre: Array = (0, 0, 0)
    distortion: Array = ()
    lens: Lens = "perspective"

    def __post_init__(self) -> None:
        terms = np.trim_zeros(np.ravel(self.distortion), "b")
        if len(terms) > 8 or self.lens not in _LENSES:
            raise _core.UsageError(f"a lens is one of {_LENSES}, with up to 8 terms of distortion")
        for name in "width", "height":
            object.__setattr__(self, name, operator.index(getattr(self, name)))
        for name, given, shape in (
            ("rotation", self.rotation, (3, 3)),
            ("centre", self.centre, (3,)),
            ("distortion", np.pad(terms, (0, 8 - len(terms))), (8,)),
        ):
            object.__setattr__(self, name, _numbers(given, shape, name))

    @classmethod
    def from_opencv(
        cls,
        size: Sequence[int],
        matrix: Array,
        distortion: Array = (),
        rotation: Array | None = None,
        translation: Array = (0, 0, 0),
        lens: Lens = "perspective",
    ) -> Self:
        """From (width, height), K, the distortion, R and t. OpenCV's first pixel is at (0, 0)."""
        (fx, skew, cx), (_, fy, cy), _ = _numbers(matrix, (3, 3), "matrix").tolist()
        turn = np.eye(3) if rotation is None else _numbers(rotation, (3, 3), "rotation")
        centre = -turn.T @ _numbers(translation, (3,), "translation")
        width, height = size
        return cls(width, height, fx, fy, cx + 0.5, cy + 0.5, skew, turn, centre, distortion, lens)

    @property
    def matrix(self) -> Array:
        """K, with the first pixel's centre at (0.5, 0.5)."""
        return np.array([[self.fx, self.skew, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    @property
    def translation(self) -> Array:
        """t, for which rotation @ X + t is in the camera's frame."""
        return -self.rotation @ self.centre

    @classmethod
    def _unpack(cls, packed: bytes) -> Self | None:
        """None for that of a bare photograph."""
        _, width, height, fx, fy, cx, cy, skew, *rest = _LAYOUT.unpack(packed)
        pose, distortion, (lens, unknown) = (rest[:9], rest[9:12]), rest[12:20], rest[20:22]
        if unknown & _UNKNOWN_POSE:
            return None
        return cls(width, height, fx, fy, cx, cy, skew, *pose, distortion, _LENSES[lens])

    def _pack(self, unknown: int = 0) -> bytes:
        pinhole = self.width, self.height, self.fx, self.fy, self.cx, self.cy, self.skew
        lists = *self.rotation.flat, *self.centre, *self.distortion
        lens = _LENSES.index(self.lens)
        return _LAYOUT.pack(_LAYOUT.size, *pinhole, *lists, lens, unknown, *[0] * 8)


def pack_bare_camera(width: int, height: int) -> bytes:
    return Camera(width, height, 0, 0, 0, 0)._pack(_UNKNOWN_POSE)


class Calibration(Stored):
    """A stereo rig. The left camera lies at the origin, and a size of 0 fits any picture."""

    _KIND = _abi.CALIBRATION

    def __init__(self, left: Camera, right: Camera) -> None:
        self._cameras = left, right

    @property
    def left(self) -> Camera:
        return self._cameras[0]

    @property
    def right(self) -> Camera:
        return self._cameras[1]

    @property
    def baseline(self) -> float:
        return float(np.linalg.norm(self.right.centre - self.left.centre))

    def __repr__(self) -> str:
        return f"<Calibration of focal length {self.left.fx:g} and baseline {self.baseline:g}>"

    @classmethod
    def _read(cls, source: Source, library: ModuleType | None = None) -> Self:
        return cls(*filter(None, (Camera._unpack(source.camera(side)) for side in (0, 1))))

    def _to_value(self) -> _core.Value:
        return self._value or _context.current().core.rig(self.left._pack(), self.right._pack())
