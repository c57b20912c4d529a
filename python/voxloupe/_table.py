"""Tables, such as the objects that have changed."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from types import NoneType
from typing import Any, Self

import numpy as np

from voxloupe import _abi, _context, _core
from voxloupe._arrays import Array, library_of, to_numpy
from voxloupe._stored import Stored


def _plain(cell: Any) -> Any:
    """As JSON holds it, where a number that is not finite is null."""
    if isinstance(cell, np.ndarray | np.generic) or library_of(cell):
        cell = to_numpy(cell).tolist()
    if isinstance(cell, list | tuple):
        return [*map(_plain, cell)]
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


class Table(Stored):
    """Made from columns by name. `table[name]` is a column, and iterating gives rows as dicts."""

    _KIND = _abi.TABLE

    def __init__(self, columns: Mapping[str, Iterable[Any]]) -> None:
        self._columns = {name: [*map(_plain, columns[name])] for name in columns}
        lengths = {len(column) for column in self._columns.values()}
        if len(lengths) > 1:
            raise _core.UsageError(f"the columns of a table have the lengths {sorted(lengths)}")

    @property
    def columns(self) -> list[str]:
        return [*self._columns]

    def __getitem__(self, name: str) -> Array:
        """An unknown number is NaN. Cells of mixed types or lengths make an array of objects."""
        cells = self._columns[name]
        leaves = {type(leaf) for leaf in np.array(cells, object).flat}
        if leaves == {str} or leaves <= {bool, int, float, NoneType}:
            return np.array(cells, float if NoneType in leaves else None)
        return np.fromiter(cells, object)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for cells in zip(*self._columns.values(), strict=True):
            yield dict(zip(self._columns, cells, strict=True))

    def __len__(self) -> int:
        return len(next(iter(self._columns.values()), ()))

    def __repr__(self) -> str:
        return (
            f"<Table of {len(self)} row{'' if len(self) == 1 else 's'}: {', '.join(self.columns)}>"
        )

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._columns,)

    @classmethod
    def _of_value(cls, value: _core.Value) -> Self:
        rows = json.loads(value.json())
        names = dict.fromkeys([*(name for row in rows for name in row), *value.parts()])
        table = cls({name: [row.get(name) for row in rows] for name in names})
        table._value = value
        return table

    def _to_value(self) -> _core.Value:
        return self._value or _context.current().core.table(json.dumps([*self]))
