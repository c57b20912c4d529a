"""Points and meshes, which are no more than their arrays."""

from dataclasses import dataclass
from types import ModuleType
from typing import Self

import numpy as np

from voxloupe import _abi, _core
from voxloupe._arrays import Array, to_numpy
from voxloupe._stored import Owned, Sink, Source, Stored, read_part, write_part


def _reals(array: Array | None, dtype: type | None = None) -> Array | None:
    """With no `dtype`, reals of either width stay as they are."""
    if array is None:
        return None
    array = to_numpy(array)
    return array if dtype is None and array.dtype.kind == "f" else np.asarray(array, dtype or float)


def _bytes(colours: Array | None) -> Array | None:
    if colours is None:
        return None
    colours = to_numpy(colours)
    if colours.dtype == np.uint8:
        return colours
    levels = np.rint(255 * colours) if colours.dtype.kind == "f" else colours
    if levels.size and not 0 <= levels.min() <= levels.max() <= 255:
        raise _core.UsageError("colours are integers from 0 to 255, or reals from 0 to 1")
    return levels.astype(np.uint8)


def _indices(triangles: Array) -> Array:
    triangles = to_numpy(triangles)
    if triangles.dtype != np.uint32 and triangles.size:
        is_whole = triangles.dtype.kind in "iu"
        if not is_whole or not 0 <= triangles.min() <= triangles.max() < 1 << 32:
            raise _core.UsageError("triangles hold indices of vertices, from 0")
    return np.asarray(triangles, np.uint32)


class _Geometry(Stored):
    @classmethod
    def _of_value(cls, value: _core.Value) -> Self:
        return cls._read(Owned(value))


@dataclass(eq=False, repr=False)
class Points(_Geometry):
    """x, y and z along the last axis, in a list or on a grid. One with a NaN is no point."""

    _KIND = _abi.POINTS
    positions: Array
    colours: Array | None = None
    """RGB for each, as bytes or from 0 to 1."""

    def __repr__(self) -> str:
        return f"<Points of shape {tuple(np.shape(self.positions))}>"

    @classmethod
    def _read(cls, source: Source, library: ModuleType | None = None) -> Self:
        return cls(*(read_part(source, 0, part, library) for part in (None, "colour")))

    def _write(self, sink: Sink) -> None:
        rank = max(len(np.shape(self.positions)) - 1, 1)
        write_part(sink, 0, None, _reals(self.positions), rank)
        write_part(sink, 0, "colour", _bytes(self.colours), rank)


@dataclass(eq=False, repr=False)
class Mesh(_Geometry):
    """Vertices (n, 3), and triangles (m, 3) that run counter-clockwise as seen from outside."""

    _KIND = _abi.MESH
    vertices: Array
    triangles: Array
    colours: Array | None = None
    """RGB for each vertex, as bytes or from 0 to 1."""
    normals: Array | None = None
    uv: Array | None = None
    """(n, 2), from (0, 0) at the texture's top left corner to (1, 1)."""
    texture: Array | None = None

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices)} vertices and {len(self.triangles)} triangles>"

    @classmethod
    def _read(cls, source: Source, library: ModuleType | None = None) -> Self:
        parts = None, "triangles", "colour", "normals", "uv", "texture"
        return cls(*(read_part(source, 0, part, library) for part in parts))

    def _write(self, sink: Sink) -> None:
        write_part(sink, 0, None, _reals(self.vertices), 1)
        write_part(sink, 0, "triangles", _indices(self.triangles), 1)
        write_part(sink, 0, "colour", _bytes(self.colours), 1)
        write_part(sink, 0, "normals", _reals(self.normals, np.float32), 1)
        write_part(sink, 0, "uv", _reals(self.uv, np.float32), 1)
        write_part(sink, 0, "texture", _bytes(self.texture), 2)
