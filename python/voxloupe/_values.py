"""Arrays and objects to and from the library's values, and so to and from files."""

import os
import struct
from collections.abc import Sequence
from types import ModuleType
from typing import Any, Unpack

import numpy as np

from voxloupe import _abi, _context, _core
from voxloupe._arrays import Array, as_picture, from_buffer, to_buffer
from voxloupe._cameras import Calibration, Camera
from voxloupe._context import AnyPath
from voxloupe._geometry import Mesh, Points
from voxloupe._scene import Scene
from voxloupe._stored import OpenOptions, Owned, Stored, open_value
from voxloupe._table import Table
from voxloupe._views import View, Views

CLASSES: dict[int, type[Stored]] = {
    made._KIND: made for made in (Views, Scene, Calibration, Points, Mesh, Table)
}
_PLACEMENT = struct.Struct("II 5d 5d 16s 9d 32s")  # vlp_placement
_PICTURE_TYPES = _abi.TYPES["uint8"] | _abi.TYPES["uint16"]


def from_value(
    value: _core.Value, item: int = 0, library: ModuleType | None = None, backend: int = _abi.CPU
) -> Any:
    """Takes over the value, whose arrays the caller may then write to."""
    kind = value.kind()
    if kind & _abi.ARRAY_KINDS:
        buffer = value.read(item, None, backend, True)
        buffer.note = kind, value.placement()
        return from_buffer(buffer, library)
    if kind & (_abi.POINTS | _abi.MESH):
        return CLASSES[kind]._read(Owned(value, item, backend), library)
    return CLASSES[kind]._of_value(value)


def note_of(array: object) -> tuple[int, bytes | None]:
    """The kind and the placement of a whole array that came from here."""
    if isinstance(array, np.ndarray) and isinstance(array.base, memoryview):
        owner = array.base.obj
        if isinstance(owner, _core.Buffer) and owner.note and owner.shape == array.shape:
            note: tuple[int, bytes] = owner.note
            return note
    return 0, None


def _choose_kind(array: object, buffer: _core.Buffer, kinds: int) -> int:
    """As for an NPY file, but that bools are a mask."""
    if kinds & _abi.MASK and getattr(array, "dtype", None) in (bool,):
        return _abi.MASK
    shape = buffer.shape
    channels = shape[2] if len(shape) == 3 else int(len(shape) == 2)
    if kinds & _abi.IMAGE and (
        2 < channels <= 4 or (channels in (1, 2) and buffer.type & _PICTURE_TYPES)
    ):
        return _abi.IMAGE
    return _abi.FIELD if kinds & _abi.FIELD else kinds & -kinds


def _array_value(
    array: Array, kinds: int, name: str, placement: bytes | None = None
) -> _core.Value:
    """Wraps it as one of these kinds of array."""
    context = _context.current().core
    kind, noted_placement = note_of(array)
    if not kinds & ~_abi.FLAT_KINDS:
        array = as_picture(array)
    buffer = to_buffer(array, context.cuda_stream)
    if not kind & kinds:
        kind = _choose_kind(array, buffer, kinds) if kinds & (kinds - 1) else kinds
    if kind & (_abi.DISPARITY | _abi.DEPTH) and not buffer.type & _abi.REAL_TYPES:
        unit = "pixels; divide OpenCV's by 16" if kind == _abi.DISPARITY else "world units"
        raise _core.UsageError(f"{name}: it holds integers, and must hold reals in {unit}")
    axes = len(buffer.shape)
    if not (2 <= axes <= 3 if kind & _abi.FLAT_KINDS else 1 <= axes <= 5):
        raise _core.UsageError(
            f"{name}: no {_abi.kind_names(kind)[0]} has the shape {buffer.shape}"
        )
    builder = context.builder(kind, name)
    builder.set_part(0, None, buffer, 2 if kind & _abi.FLAT_KINDS else axes)
    placement = placement or noted_placement
    if placement:
        builder.place(placement)
    return builder.finish()


def input_value(given: Any, kinds: int, name: str) -> _core.Value:
    if isinstance(given, Stored):
        if given._KIND & kinds:
            return given._to_value()
    elif kinds & _abi.ARRAY_KINDS:
        takes_no_colours = kinds & (_abi.IMAGE | _abi.MASK) == _abi.MASK
        if takes_no_colours and note_of(given)[0] == _abi.IMAGE and np.ndim(given) == 3:
            advice = 'give one channel, or open it with kind="mask"'
            raise _core.UsageError(f"{name}: this picture would be taken for a volume; {advice}")
        return _array_value(given, kinds & _abi.ARRAY_KINDS, name)
    elif kinds & _abi.POINTS and hasattr(given, "shape"):
        return Points(given)._to_value()
    elif kinds & _abi.VIEWS and isinstance(given, list | tuple | Camera | View):
        listed: list[Any] = [*given] if isinstance(given, list | tuple) else [given]
        are_cameras = all(isinstance(one, Camera) for one in listed)
        return (Views(cameras=listed) if are_cameras else Views(listed))._to_value()
    wanted = " or ".join(_abi.kind_names(kinds))
    raise _core.UsageError(f"{name} takes {wanted}, not {type(given).__name__}")


def _kind_named(name: str | None, allowed: int) -> int:
    if name is not None and not _abi.KINDS.get(name, 0) & allowed:
        raise _core.UsageError(f"kind is one of {', '.join(_abi.kind_names(allowed))}")
    return _abi.KINDS[name] if name else 0


def open(path: AnyPath, kind: str | None = None, **options: Unpack[OpenOptions]) -> Any:
    """Reads a file or folder as an array, Views, a Scene, a Mesh, Points, a Table or a Calibration.

    kind: what it holds, such as "disparity", where the file does not say.
    options: the command line's flags, such as `only` and `disparity_scale`.
    """
    return from_value(open_value(path, _kind_named(kind, -1), options))


def save(
    path: AnyPath, data: Any, kind: str | None = None, *, spacing: Sequence[float] | None = None
) -> None:
    """Writes an array or an object in the format of the path's extension, whole or not at all.

    kind: what an array holds, such as "labels", unless it came from an operation or a file.
    spacing: between an array's elements, for each axis. NRRD and TIFF keep it.
    """
    if isinstance(data, Stored):
        return data.save(path)
    placement = None
    if spacing is not None:
        if not 0 < len(spacing) <= min(np.ndim(data), 5):
            raise _core.UsageError("spacing has a number for each axis")
        lengths = *spacing, *[0] * (10 - len(spacing))
        placement = _PLACEMENT.pack(_PLACEMENT.size, 0, *lengths, b"", *[0] * 9, b"")
    kinds = _kind_named(kind, _abi.ARRAY_KINDS) or _abi.ARRAY_KINDS
    return _array_value(data, kinds, os.fspath(path), placement).save(os.fsencode(path))
