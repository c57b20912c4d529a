"""Scenes: blocks of shallow octrees, whose cells hold densities and appearances."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Self

import numpy as np

from voxloupe import _abi, _context, _core
from voxloupe._arrays import Array, from_buffer, to_numpy
from voxloupe._stored import Sink, Source, Stored, read_part, write_part
from voxloupe._views import Views

_LAYOUT = struct.Struct("I 3i 3i i 3d d")  # of vlp_block


class _Parts(Mapping[str, Array]):
    """A block's parts, which are read each time that they are asked for."""

    def __init__(self, source: Source, item: int, library: ModuleType | None) -> None:
        self._source, self._item, self._library = source, item, library

    def __getitem__(self, name: str) -> Array:
        if not self._source.has(self._item, name):
            raise KeyError(name)
        return from_buffer(self._source.read(self._item, name), self._library)

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._source.parts() if self._source.has(self._item, name))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<{', '.join(self)}>"


@dataclass(frozen=True, eq=False)
class Block:
    """A dense grid of octrees. `parts` has "trees" (x, y, z, 4), "alpha" and any appearances.

    voxloupe/kernel/tree.h and voxloupe/appearance.h give their layouts.
    """

    id: tuple[int, int, int]
    origin: tuple[float, float, float]
    """The least corner."""
    tree_edge: float
    parts: Mapping[str, Array]
    max_depth: int = 3

    def _write(self, sink: Sink, item: int) -> None:
        trees = self.parts.get("trees")
        if trees is None or np.ndim(trees) != 4:
            raise _core.UsageError('a block needs the part "trees", of the shape (x, y, z, 4)')
        place = *self.id, *np.shape(trees)[:3], self.max_depth, *self.origin, self.tree_edge
        sink.add_block(_LAYOUT.pack(_LAYOUT.size, *place))
        for name, array in self.parts.items():
            write_part(sink, item, name, array, 3 if name == "trees" else 1)


class Scene(Stored):
    """Made from blocks and a cube map (6, side, side, 3) of bytes, or by `from_voxels`."""

    _KIND = _abi.SCENE

    def __init__(self, blocks: Iterable[Block], background: Array | None = None) -> None:
        self._blocks, self._background = tuple(blocks), background

    @classmethod
    def from_voxels(
        cls,
        voxels: Array,
        *,
        cell_size: float = 1,
        origin: Sequence[float] = (0, 0, 0),
        palette: Array | None = None,
    ) -> Self:
        """From a volume with the axes z, y and x, in which zero is free and the rest is opaque.

        `origin` is the least corner's x, y and z. With a palette of up to 256 rows of RGB in
        bytes, each voxel is the index of its colour.
        """
        states, colours = to_numpy(voxels), None
        if palette is None:
            states = states != 0
        else:
            rows = np.asarray(to_numpy(palette), np.uint8)
            if rows.shape[1:] != (3,) or len(rows) > 256:
                raise _core.UsageError("a palette has up to 256 rows of red, green and blue")
            if states.dtype.kind == "f" or not 0 <= states.min() <= states.max() < len(rows):
                raise _core.UsageError(f"the voxels must be indices below {len(rows)}")
            colours = rows.tobytes().ljust(3 * 256, b"\0")
        buffer = _core.Buffer(np.ascontiguousarray(states, np.uint8))
        return cls._of_value(_context.current().core.voxels(buffer, colours, origin, cell_size))

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self._blocks

    @property
    def background(self) -> Array | None:
        return self._background

    @property
    def views(self) -> Views | None:
        """Those that it was made from."""
        remembered = self._value and self._value.remembered()
        return Views._of_value(remembered) if remembered else None

    def __repr__(self) -> str:
        return f"<Scene of {len(self.blocks)} block{'' if len(self.blocks) == 1 else 's'}>"

    @classmethod
    def _read(cls, source: Source, library: ModuleType | None = None) -> Self:
        blocks = []
        for item in range(source.count()):
            _, i, j, k, _, _, _, depth, x, y, z, edge = _LAYOUT.unpack(source.block(item))
            blocks.append(Block((i, j, k), (x, y, z), edge, _Parts(source, item, library), depth))
        return cls(blocks, read_part(source, _abi.WHOLE, "background", library))

    def _write(self, sink: Sink) -> None:
        for item, block in enumerate(self.blocks):
            block._write(sink, item)
        write_part(sink, _abi.WHOLE, "background", self.background, 3)
