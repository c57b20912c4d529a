"""A function for each operation, a user's too. `python -m voxloupe.stubs` writes their types."""

from collections.abc import Callable
from typing import Any

from voxloupe import _calls, _context
from voxloupe._declarations import identifier


def __getattr__(name: str) -> Callable[..., Any]:
    # Tools probe a module for private names, which must not load the plugins.
    if not name.startswith("_"):
        context = _context.current()
        if name in context.functions:
            return context.functions[name]
        for key, operation in context.operations.items():
            if identifier(key) == name:
                return context.functions.setdefault(name, _calls.function_of(operation))
    raise AttributeError(f"voxloupe has no operation or attribute '{name}'")


def __dir__() -> list[str]:
    return [*map(identifier, _context.current().operations)]
