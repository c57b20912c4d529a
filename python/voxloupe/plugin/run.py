"""One run: its arguments from the host, and its results to the host."""

import contextlib
import ctypes
import math
import os
import threading
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from voxloupe import _abi
from voxloupe._arrays import Array, as_picture, from_buffer, to_buffer
from voxloupe._core import Buffer
from voxloupe._values import CLASSES
from voxloupe._views import Views
from voxloupe.plugin import annotations, memory, structs
from voxloupe.plugin.signature import Misuse, Parameter, Port, Signature, key_of


class Stopped(KeyboardInterrupt):
    """The run was cancelled. `except Exception` lets it pass."""


class HostRefused(Exception):
    """A call to the host failed, and the host knows why."""


def _checked(result: Any) -> Any:
    if not result:
        raise HostRefused
    return result


def _struct_at(address: int | None) -> bytes:
    """Each begins with its size."""
    start = _checked(address)
    return ctypes.string_at(start, ctypes.c_uint32.from_address(start).value)


def _encoded(part: str | None) -> bytes | None:
    return None if part is None else part.encode()


class Run(annotations.Run):
    def __init__(self, library: ctypes.CDLL, address: int, signature: Signature) -> None:
        fields = structs.Run.from_address(address)
        self.backend, self.threads = _abi.BACKENDS[fields.backend], fields.threads
        self.where: int = fields.backend
        self.address, self.signature = address, signature
        self._host: structs.Host | None = fields.host.contents
        self.loans = memory.Loans(library, address, fields.host.contents, self.where)
        self.lock = threading.RLock()
        """Lets a pool of threads read photographs, though the host takes one call at a time."""

    def call(self, name: str, *arguments: Any) -> Any:
        with self.lock:
            if self._host is None:
                raise Misuse("views, scenes and `run` can be used only during their own run")
            return getattr(self._host, name)(self.address, *arguments)

    def end(self) -> None:
        with self.lock:
            self._host = None
            self.loans.detach_held()
        # The host reuses the memory, which work that is still queued may read.
        if self.where == _abi.CUDA:
            with contextlib.suppress(RuntimeError):
                memory.wait_for_cuda()

    def progress(self, fraction: float, stage: str = "") -> None:
        if not self.call("progress", fraction, stage.encode(errors="replace")):
            raise Stopped

    def metric(self, name: str, value: float) -> None:
        self.call("metric", name.encode(), float(value))

    def wanted(self, output: str) -> bool:
        return bool(self.call("wanted", key_of(output)))

    def placement(self, key: bytes) -> structs.Placement:
        placement = structs.Placement(ctypes.sizeof(structs.Placement))
        self.call("placement", key, placement)
        return placement

    def spacing(self, argument: str) -> Sequence[float] | None:
        listed = self.placement(key_of(argument)).spacing
        return tuple(length for length in listed if length > 0) or None


class _Input:
    """The Source that the package's objects are read from."""

    def __init__(self, run: Run, key: bytes, described: structs.Input) -> None:
        self._run, self.key, self._count = run, key, described.count
        self._parts: list[str] = []
        while name := described.parts[len(self._parts)]:
            self._parts.append(name.decode())
        self.grid: list[int] = []
        """The extents of the part that was read last."""

    def count(self) -> int:
        return int(self._count)

    def parts(self) -> list[str]:
        return self._parts

    def has(self, item: int, part: str | None, /) -> bool:
        return bool(self._run.call("has", self.key, item, _encoded(part)))

    def read(self, item: int, part: str | None, /) -> Buffer:
        run = self._run
        with run.lock:
            run.loans.release_dropped()
            array = _checked(run.call("read", self.key, item, _encoded(part), run.where)).contents
            self.grid = array.shape.extent[: array.shape.rank]
            # Only NumPy has read-only arrays.
            return run.loans.lend(array, run.where, run.signature.library is not None)

    def camera(self, item: int, /) -> bytes:
        return _struct_at(self._run.call("camera", self.key, item))

    def block(self, item: int, /) -> bytes:
        return _struct_at(self._run.call("block", self.key, item))

    def name(self, item: int, /) -> str:
        return os.fsdecode(_checked(self._run.call("view_name", self.key, item)))


class _Rig(_Input):
    """Its cameras are those that took the operation's first input."""

    def camera(self, item: int, /) -> bytes:
        left = self._run.signature.inputs[0].declared.key
        rig = _checked(self._run.call("calibration", self.key, left)).contents
        return _struct_at(rig.cameras[item])


class _Output:
    """The Sink that the package's objects are written to. Their items count from `first`."""

    def __init__(self, run: Run, key: bytes, first: int) -> None:
        self._run, self._key, self._first = run, key, first

    def add_view(self, name: str, camera: bytes, /) -> None:
        raise Misuse(f"the view {name} must be one of an input, whose photograph it refers to")

    def add_views(self, views: Views) -> None:
        for view in views:
            source, item, _ = view._origin or (None, 0, None)
            if not view.camera:
                raise Misuse(f"the view {view.name} has no camera")
            if isinstance(source, _Input) and not view._pictures:
                added = self._run.call("add_view", self._key, view.camera._pack(), source.key, item)
                _checked(added >= 0)
            else:
                self.add_view(view.name, view.camera._pack())

    def add_block(self, block: bytes, /) -> None:
        _checked(self._run.call("add_block", self._key, block) >= 0)

    def set_part(self, item: int, part: str | None, buffer: Buffer, rank: int, /) -> None:
        extents = buffer.shape
        if not rank <= len(extents) <= rank + 1 or not 1 <= rank <= structs.MAX_RANK:
            raise Misuse(f"the output '{self._key.decode()}' cannot have the shape {extents}")
        shape = structs.Shape(extents[:rank], rank, math.prod(extents[rank:]), buffer.type)
        where, part_key = min(buffer.backend, self._run.where), _encoded(part)
        address = self._run.call("write", self._key, self._first + item, part_key, shape, where)
        memory.copy(_checked(address), buffer)


def _as_photograph(picture: Array, library: ModuleType) -> Array:
    white = 1 if "float" in str(picture.dtype) else 256**picture.itemsize - 1
    colour = picture.ndim == 3 and picture.shape[2] >= 3
    kept = picture[..., :3] if colour else picture[..., 0] if picture.ndim == 3 else picture
    reals = library.asarray(kept, dtype=library.float32) / white
    return reals if colour else library.stack([reals] * 3, -1)


class Call:
    """Turns inputs and parameters into a function's arguments, and what it returns into outputs."""

    def __init__(self, run: Run) -> None:
        self._run, self._signature = run, run.signature
        self._first_array: _Input | None = None
        self._view_count: int | None = None

    def _input(self, port: Port) -> Any:
        key, library = port.declared.key, self._signature.library
        described = self._run.call("input", key)
        if not described:
            return None
        kind = described.contents.kind
        source = (_Rig if kind == _abi.CALIBRATION else _Input)(self._run, key, described.contents)
        if kind == _abi.VIEWS and self._view_count is None:
            self._view_count = source.count()
        if not kind & _abi.ARRAY_KINDS:
            return CLASSES[kind]._read(source, library)
        self._first_array = self._first_array or source
        array = from_buffer(source.read(0, None), library)
        is_photograph = kind == _abi.IMAGE and port.declared.flags & _abi.PHOTOGRAPH
        return _as_photograph(array, library or np) if is_photograph else array

    def _parameter(self, parameter: Parameter) -> Any:
        key, kind = parameter.declared.key, parameter.declared.type
        if kind in (_abi.TEXT, _abi.FILE):
            decode = os.fsdecode if kind == _abi.FILE else bytes.decode
            return parameter.convert(decode(self._run.call("text", key)))
        count = ctypes.c_int32()
        numbers = self._run.call("numbers", key, count)[: count.value]
        return parameter.convert(numbers if kind == _abi.REALS else numbers[0]) if numbers else None

    def _write_array(self, port: Port, output: _Output, array: Array) -> None:
        """A last axis that the first input's grid lacks holds channels."""
        key, kind = port.declared.key, port.declared.kinds
        try:
            array = as_picture(array) if kind & _abi.FLAT_KINDS else array
            buffer = to_buffer(array, lambda: memory.CUDA_DEFAULT_STREAM)
        except (TypeError, ValueError) as error:
            raise Misuse(f"the output '{port.name}': {error}") from None
        if kind & (_abi.DISPARITY | _abi.DEPTH) and not buffer.type & _abi.REAL_TYPES:
            raise Misuse(f"the output '{port.name}' must hold reals, with NaN where unknown")
        first, extents = self._first_array, [*buffer.shape]
        has_channels = (
            first and extents[:-1] == first.grid and (kind == _abi.FIELD or extents[-1] == 1)
        )
        rank = 2 if kind & _abi.FLAT_KINDS else len(extents) - bool(has_channels)
        output.set_part(0, None, buffer, rank)
        if first and extents[:rank] == first.grid and not port.declared.flags & _abi.OWN_GRID:
            self._run.call("place", key, self._run.placement(first.key))

    def _write(self, port: Port, value: Any, item: int) -> None:
        key, kind = port.declared.key, port.declared.kinds
        output = _Output(self._run, key, item)
        if value is None:
            raise Misuse(f"it returned None for the output '{port.name}'")
        if kind & _abi.ARRAY_KINDS:
            self._write_array(port, output, value)
        elif kind == _abi.TABLE:
            _write_table(port, output, [*value])
        elif not isinstance(value, CLASSES[kind]):
            wanted, found = CLASSES[kind].__name__, type(value).__name__
            raise Misuse(f"the output '{port.name}' must be voxloupe.{wanted}, not {found}")
        elif isinstance(value, Views):
            output.add_views(value)
        else:
            value._write(output)

    def _write_all(self, result: Any, item: int = 0) -> None:
        ports, values = self._signature.outputs, [result]
        if self._signature.has_several:
            named = [getattr(result, port.name) for port in ports if hasattr(result, port.name)]
            values = [*result] if isinstance(result, tuple) else named
        if ports and len(values) != len(ports):
            raise Misuse(f"it must return its {len(ports)} outputs as a tuple")
        for port, value in zip(ports, values, strict=False):
            if self._run.wanted(port.name):
                self._write(port, value, item)

    def _write_views(self, results: Iterable[Any]) -> None:
        count = self._view_count or 0
        for item, result in enumerate(results):
            if item == count:
                raise Misuse(f"it yielded more results than there are views, {count}")
            self._write_all(result, item)
            _checked(self._run.call("hand_over", item) == structs.OK)
            self._run.progress((item + 1) / count)

    def __call__(self) -> None:
        signature = self._signature
        arguments = {port.name: self._input(port) for port in signature.inputs}
        arguments |= {one.name: self._parameter(one) for one in signature.parameters}
        arguments |= dict.fromkeys(signature.run_arguments, self._run)
        result = signature.function(**arguments)
        (self._write_views if signature.is_per_view else self._write_all)(result)


def _write_table(port: Port, output: _Output, rows: list[Any]) -> None:
    for name, column in port.columns.items():
        cells = [getattr(row, name) for row in rows]
        try:
            numbers = [*map(column.choices.index, cells)] if column.choices else cells
            array: Array = np.array(numbers, column.dtype)
        except (TypeError, ValueError) as error:
            raise Misuse(f"the column '{name}': {error}") from None
        is_box = column.declared.type == structs.BOX_COLUMN
        buffer = Buffer(array.reshape(len(rows), 6) if is_box else array)
        output.set_part(0, column.declared.key.decode(), buffer, 1)
