"""What the small objects share: opening, saving, and being read from and written to parts."""

import errno
import os
from types import ModuleType
from typing import ClassVar, Protocol, Self, TypedDict, Unpack

from voxloupe import _abi, _context, _core
from voxloupe._arrays import Array, from_buffer, to_buffer
from voxloupe._context import AnyPath


class Source(Protocol):
    """Items of named parts, as in voxloupe/host.h. Structs are bytes."""

    def count(self) -> int: ...
    def parts(self) -> list[str]: ...
    def has(self, item: int, part: str | None, /) -> bool: ...
    def read(self, item: int, part: str | None, /) -> _core.Buffer: ...
    def camera(self, item: int, /) -> bytes: ...
    def block(self, item: int, /) -> bytes: ...
    def name(self, item: int, /) -> str: ...


class Sink(Protocol):
    """Takes such items. An array's axis after the first `rank` holds its channels."""

    def add_view(self, name: str, camera: bytes, /) -> None: ...
    def add_block(self, block: bytes, /) -> None: ...
    def set_part(self, item: int, part: str | None, buffer: _core.Buffer, rank: int, /) -> None: ...


class Owned:
    """One item of a value that nothing else holds, so that its arrays may be written to."""

    def __init__(self, value: _core.Value, item: int = 0, backend: int = _abi.CPU) -> None:
        self._value, self._item, self._backend = value, item, backend
        self.parts, self.camera = value.parts, value.camera
        self.block, self.name = value.block, value.name

    def count(self) -> int:
        return 1

    def has(self, _: int, part: str | None, /) -> bool:
        return self._value.has(self._item, part)

    def read(self, _: int, part: str | None, /) -> _core.Buffer:
        return self._value.read(self._item, part, self._backend, True)


class OpenOptions(TypedDict, total=False):
    """The command line's flags of these names. `exclude` is --except."""

    only: str
    exclude: str
    masks: AnyPath
    positions: AnyPath
    control: AnyPath
    depth_scale: float
    disparity_scale: float


def existing_path(path: AnyPath) -> bytes:
    if not os.path.exists(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
    return os.fsencode(path)


def open_value(path: AnyPath, kinds: int, options: OpenOptions) -> _core.Value:
    for name in options.keys() - OpenOptions.__annotations__.keys():
        raise TypeError(f"open() got an unexpected keyword argument '{name}'")

    def encoded(text: AnyPath | None) -> bytes | None:
        return None if text is None else os.fsencode(text)

    value = _context.current().core.open(
        existing_path(path),
        kinds,
        encoded(options.get("only")),
        encoded(options.get("exclude")),
        encoded(options.get("masks")),
        encoded(options.get("positions")),
        encoded(options.get("control")),
        options.get("depth_scale", 0),
        options.get("disparity_scale", 0),
    )
    _context.warn(value.warnings())
    return value


def read_part(
    source: Source, item: int, part: str | None, library: ModuleType | None = None
) -> Array | None:
    return from_buffer(source.read(item, part), library) if source.has(item, part) else None


def write_part(sink: Sink, item: int, part: str | None, array: Array | None, rank: int) -> None:
    if array is not None:
        sink.set_part(item, part, to_buffer(array, _context.cuda_stream), rank)


class Stored:
    """A value that is more than one array."""

    _KIND: ClassVar[int]
    _value: _core.Value | None = None
    """What it was read from, if that holds more than the object shows."""

    @classmethod
    def open(cls, path: AnyPath, **options: Unpack[OpenOptions]) -> Self:
        """Reads a file or folder of any format that holds this kind."""
        return cls._of_value(open_value(path, cls._KIND, options))

    def save(self, path: AnyPath) -> None:
        """Writes it in the format of the path's extension."""
        self._to_value().save(os.fsencode(path))

    @classmethod
    def _of_value(cls, value: _core.Value) -> Self:
        made = cls._read(value)
        made._value = value
        return made

    def _to_value(self) -> _core.Value:
        if self._value is not None:
            return self._value
        builder = _context.current().core.builder(self._KIND, f"the {type(self).__name__.lower()}")
        self._write(builder)
        return builder.finish()

    @classmethod
    def _read(cls, source: Source, library: ModuleType | None = None) -> Self:
        raise NotImplementedError

    def _write(self, sink: Sink) -> None:
        raise NotImplementedError
