"""The one context of libvoxloupe that all calls share. It is made when first needed."""

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from voxloupe import _core
from voxloupe._declarations import Operation

AnyPath: TypeAlias = str | os.PathLike[str]

PACKAGE = Path(__file__).parent


class VoxloupeWarning(UserWarning):
    """What an operation, a reader or the loader of plugins had to say."""


def warn(texts: Iterable[str]) -> None:
    """Blames the nearest caller outside this package."""
    for text in texts:
        level, frame = 1, sys._getframe()
        while frame.f_back and Path(frame.f_code.co_filename).parent == PACKAGE:
            level, frame = level + 1, frame.f_back
        warnings.warn(text, VoxloupeWarning, stacklevel=level)


class Context:
    def __init__(self, options: tuple[int, bytes, float, bool]) -> None:
        python = os.environ.get("VOXLOUPE_PYTHON") or sys.executable or ""
        self.core = _core.new_context(*options, os.fsencode(python))
        self.operations = {entry[0]: Operation(*entry) for entry in self.core.operations()}
        self.functions: dict[str, Callable[..., Any]] = {}


_lock = threading.RLock()
_current: Context | None = None
_options: tuple[int, bytes, float, bool] | None = None
# A forked child must neither use its parent's workers and GPU, nor end them.
_inherited: list[Context | None] = []


def current() -> Context:
    if _current is None:
        with _lock:
            if _current is None:
                return _start(_options or _options_of(0, (), 0, False))
    return _current


def _options_of(
    max_memory: int, plugins: Iterable[AnyPath], hang_after: float, in_process: bool
) -> tuple[int, bytes, float, bool]:
    # A viewer or a forked child reads them again, perhaps in another working folder.
    listed = filter(None, os.environ.get("VOXLOUPE_PLUGIN_PATH", "").split(":"))
    folders = map(os.path.abspath, [*plugins, *listed])
    return max_memory, os.fsencode(":".join(folders)), hang_after, in_process


def _start(options: tuple[int, bytes, float, bool]) -> Context:
    global _current, _options
    _current = context = Context(options)
    _options = options
    warn(context.core.warnings())
    return context


def configure(
    *,
    plugins: AnyPath | Iterable[AnyPath] = (),
    max_memory: int | None = None,
    hang_after: float = 60,
    in_process: bool = False,
) -> None:
    """Starts afresh: loads the plugins again, and frees the memory kept for later calls.

    Arrays stay valid. Scenes, views and calibrations from before can still be read and saved,
    but no longer be given to operations.

    plugins: folders to search before those of VOXLOUPE_PLUGIN_PATH.
    max_memory: the limit on each device, in bytes.
    hang_after: how many seconds a plugin of yours may stay silent; 0 for ever.
    in_process: loads your C plugins into this process, as for a debugger.
    """
    if (max_memory is not None and max_memory <= 0) or not hang_after >= 0:
        raise _core.UsageError("max_memory must be above 0, and hang_after at least 0")
    folders = [plugins] if isinstance(plugins, str | os.PathLike) else plugins
    with _lock:
        _core.free_retired()
        _start(_options_of(int(max_memory or 0), folders, hang_after or 1e9, in_process))


def plugin_path() -> bytes:
    return (_options or _options_of(0, (), 0, False))[1]


def cuda_stream() -> int:
    return current().core.cuda_stream()


def _leave_parents() -> None:
    global _current, _lock
    _inherited.append(_current)
    _current, _lock = None, threading.RLock()


# A child would wait for ever for OpenMP's threads, which it does not inherit.
os.register_at_fork(before=_core.end_threads, after_in_child=_leave_parents)
