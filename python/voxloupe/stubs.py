"""`python -m voxloupe.stubs [FILE]` writes the types of all operations, for editors and mypy.

By default it rewrites the package's own, which then knows your plugins too.
"""

import sys
import textwrap
from pathlib import Path

from voxloupe import _context
from voxloupe._declarations import identifier

_HEAD = '''"""Written by `python -m voxloupe.stubs` from the operations' declarations."""

from collections.abc import Callable, Sequence
from typing import Literal

from voxloupe import Calibration, Mesh, Points, Scene, Table, Views
from voxloupe._arrays import Array
from voxloupe._context import AnyPath
'''


def stubs() -> str:
    pieces = [_HEAD]
    for name, operation in _context.current().operations.items():
        text = operation.docstring().replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
        body = textwrap.indent(f'"""{text}\n"""', "    ")
        pieces.append(f"def {identifier(name)}{operation.signature()}:\n{body}\n")
    return "\n".join(pieces)


if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else _context.PACKAGE / "operations.pyi"
    path.write_text(stubs(), encoding="utf-8")
