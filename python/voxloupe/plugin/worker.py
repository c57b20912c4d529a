"""The worker's side of a plugin: loads its file, and runs its functions when the host asks."""

import ctypes
import dis
import faulthandler
import functools
import importlib.util
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from types import FrameType, ModuleType

from voxloupe._core import Error
from voxloupe.plugin import structs
from voxloupe.plugin.annotations import MARK
from voxloupe.plugin.run import Call, HostRefused, Run, Stopped
from voxloupe.plugin.signature import Misuse, Signature

_ABI_VERSION = 1
_OWN_FOLDER = Path(__file__).parent


def _import(path: Path) -> ModuleType:
    """As a script finds its modules. No bytecode is cached, which a quick edit could outrun."""
    sys.path.insert(0, str(path.parent))
    name = f"plugin_{path.stem}" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _is_refusal(error: BaseException, folder: Path) -> bool:
    """A ValueError that the plugin's own `raise` gave is meant for its user, as are Voxloupe's."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or not isinstance(error, ValueError) or isinstance(error, Error):
        return isinstance(error, Error | Misuse)
    code = last.tb_frame.f_code
    is_raised = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return is_raised and Path(code.co_filename).parent == folder


def _explain(error: BaseException, folder: Path) -> bytes:
    """The gist comes first, since the viewer may show no more than a line or two."""
    if _is_refusal(error, folder):
        return _encoded(str(error) or type(error).__name__)
    frames = error.__traceback__
    while (
        frames and _is_own(frames.tb_frame) and (frames.tb_next or isinstance(error, SyntaxError))
    ):
        frames = frames.tb_next
    gist = f"{type(error).__name__}: {error}".strip().partition("\n")[0].removesuffix(":")
    return _encoded("".join([gist, "\n", *traceback.format_exception(type(error), error, frames)]))


def _is_own(frame: FrameType) -> bool:
    return Path(frame.f_code.co_filename).parent == _OWN_FOLDER


def _encoded(text: str) -> bytes:
    return text.rstrip().replace("\0", "").encode(errors="replace")


class _Worker:
    def __init__(self, library: ctypes.CDLL, path: Path) -> None:
        self._library, self._path = library, path
        self._is_running = False

    def interrupt(self, _: int, frame: FrameType | None) -> None:
        """An import is let finish, since half a module would spoil later runs."""
        files = (one.f_code.co_filename for one, _ in traceback.walk_stack(frame))
        if self._is_running and not any(file.startswith("<frozen importlib") for file in files):
            self._is_running = False
            raise Stopped

    def _attempt(self, run: Run) -> int:
        try:
            try:
                self._is_running = True
                run.progress(0)
                Call(run)()
            finally:
                self._is_running = False
        except Stopped:
            return structs.CANCELLED
        except HostRefused:
            return structs.FAILED
        except BaseException as error:
            run.call("report", structs.ERROR, _explain(error, self._path.parent))
            return structs.FAILED
        return structs.OK

    def _run(self, signature: Signature, address: int) -> int:
        run = Run(self._library, address, signature)
        with warnings.catch_warnings(record=True) as caught:
            status = self._attempt(run)
        for text in dict.fromkeys(str(warning.message) for warning in caught):
            run.call("report", structs.WARNING, _encoded(text))
        run.end()
        return status

    def _declare(self, function: Callable[..., object]) -> structs.Operation:
        try:
            signature = Signature(function, self._path.parent)
        except Misuse as error:
            raise Misuse(f"{function.__name__}: {error}") from None
        entry = structs.RunFunction(functools.partial(self._run, signature))
        return structs.Operation(
            signature.name,
            signature.summary,
            structs.table(structs.Port, [port.declared for port in signature.inputs]),
            structs.table(structs.Port, [port.declared for port in signature.outputs]),
            structs.table(structs.Parameter, [one.declared for one in signature.parameters]),
            **{f"run_{backend}": entry for backend in signature.backends},
        )

    def load(self) -> structs.Plugin:
        module = _import(self._path)
        functions = {
            id(one): one
            for one in vars(module).values()
            if MARK in getattr(one, "__dict__", ()) and one.__module__ == module.__name__
        }
        if not functions:
            raise Misuse("none of its functions has the decorator @voxloupe.operation")
        operations = structs.table(structs.Operation, [*map(self._declare, functions.values())])
        sizes = map(ctypes.sizeof, (structs.Plugin, structs.Operation, structs.Port))
        version = str(getattr(module, "__version__", "0"))
        return structs.Plugin(
            _ABI_VERSION,
            *sizes,
            ctypes.sizeof(structs.Parameter),
            os.fsencode(self._path.stem),
            _encoded(version),
            operations,
            ctypes.sizeof(structs.Column),
        )


def _let_children_be_ended() -> None:
    """A worker ignores these signals, which the processes that a plugin starts must not inherit."""
    numbers = signal.SIGINT, signal.SIGTERM

    def in_child() -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, numbers)

    for number in numbers:
        signal.signal(number, lambda *_: None)
    os.register_at_fork(
        before=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, numbers),
        after_in_parent=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, numbers),
        after_in_child=in_child,
    )


def serve(library: ctypes.CDLL, path: Path, memory_limit: int) -> None:
    """`library` is libvoxloupe, whose voxloupe_worker_prepare has been called."""
    library.voxloupe_worker_detach.argtypes = ctypes.c_void_p, ctypes.c_void_p
    library.voxloupe_worker_detach.restype = ctypes.c_void_p
    library.voxloupe_detached_free.argtypes = (ctypes.c_void_p,)
    sys.stdout = sys.stderr
    faulthandler.enable()
    _let_children_be_ended()
    worker = _Worker(library, path)
    signal.signal(signal.SIGURG, worker.interrupt)
    plugin, problem = None, None
    try:
        plugin = ctypes.byref(worker.load())
    except BaseException as error:
        problem = _explain(error, path.parent)
    library.voxloupe_worker_serve(plugin, problem, ctypes.c_size_t(memory_limit))
