"""Running an operation on Python's arguments."""

import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import numpy as np

from voxloupe import _abi, _context, _core
from voxloupe._arrays import is_on_cuda, library_of, to_numpy
from voxloupe._declarations import Operation, Parameter, Port, identifier
from voxloupe._progress import ProgressLine
from voxloupe._stored import existing_path
from voxloupe._values import from_value, input_value

_BACKENDS = {"auto": -1} | {name: number for number, name in enumerate(_abi.BACKENDS)}
_MOST_THREADS = 1024


def _text_of(parameter: Parameter, given: Any) -> bytes:
    """As the command line takes it."""
    if isinstance(given, str | os.PathLike):
        return os.fsencode(given)
    if parameter.type == _abi.SWITCH and given in (False, True):
        return b"on" if given else b"off"
    if isinstance(given, int | float):
        return str(given).encode()
    return ",".join(map(str, np.ravel(to_numpy(given)))).encode()


def _in_python(message: str, operation: Operation) -> str:
    """The library's messages name the command line's flags, and contexts."""
    names = {*operation.inputs, *operation.parameters, "backend", "threads", "max_memory"}

    def keyword(flag: re.Match[str]) -> str:
        name = identifier(flag["key"])
        if name.startswith("no_") and name[3:] in names:
            return f"{name[3:]}=False"
        if name not in names:
            return flag[0]
        return f'{name}="{flag["backend"]}"' if flag["backend"] else name

    pattern = r"(?<![\w/-])--(?P<key>[a-z][a-z0-9-]*)(?: (?P<backend>auto|cpu|cuda|opencl)\b)?"
    stale = "was made before a fork or before configure(); open it again"
    message = message.replace("declarations; try again", "declarations; call configure()")
    return re.sub(pattern, keyword, message).replace("is of another context", stale)


def _ctrl_c_raises() -> bool:
    """Else the program has its own use for the signal, and runs go on."""
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler


class _Call:
    """One run. Outputs get the library and the device of the first input that is not NumPy's."""

    __slots__ = ("backend", "job", "library", "operation", "warnings")

    def __init__(self, name: str) -> None:
        context = _context.current()
        self.job = context.core.job(name)
        self.operation = context.operations[name]
        self.library: ModuleType | None = None
        self.backend = _abi.CPU
        self.warnings: list[str] = []

    def _set_input(self, name: str, port: Port, given: Any) -> None:
        if isinstance(given, str | os.PathLike):
            self.job.open_input(port.key, existing_path(given))
            return
        kinds = port.kinds & ~_abi.IMAGE if port.flags & _abi.VOLUME else port.kinds
        self.job.set_input(port.key, input_value(given, kinds, name))
        if self.library is None and (library := library_of(given)):
            self.library, self.backend = library, _abi.CUDA if is_on_cuda(given) else _abi.CPU

    def _bind(self, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        """Gives the job its inputs and parameters, and returns the other keywords."""
        operation, others = self.operation, {}
        required = operation.required
        if len(inputs) > len(required):
            raise self._miscalled(f"takes {len(required)} positional arguments, not {len(inputs)}")
        for index, name in enumerate(required):
            if (index < len(inputs)) == (name in keywords):
                fault = "got multiple values for" if name in keywords else "is missing"
                raise self._miscalled(f"{fault} the argument '{name}'")
            given = keywords.pop(name) if name in keywords else inputs[index]
            self._set_input(name, operation.inputs[name], given)
        for name, given in keywords.items():
            if parameter := operation.parameters.get(name):
                if given is not None:
                    self.job.set_parameter(parameter.key, _text_of(parameter, given))
            elif port := operation.inputs.get(name):
                if given is not None:
                    self._set_input(name, port, given)
            elif name in ("backend", "threads", "progress"):
                others[name] = given
            else:
                raise self._miscalled(f"got an unexpected keyword argument '{name}'")
        return others

    def _miscalled(self, fault: str) -> TypeError:
        return TypeError(f"{identifier(self.operation.name)}() {fault}")

    def _run_job(
        self,
        backend: str | None = None,
        threads: int | None = None,
        progress: bool | Callable[[float, str], object] | None = None,
    ) -> None:
        number = _BACKENDS.get(backend or "auto")
        if number is None:
            raise _core.UsageError(f"backend is one of {', '.join(_BACKENDS)}, not {backend!r}")
        if threads is not None and not 1 <= threads <= _MOST_THREADS:
            raise _core.UsageError(f"threads is from 1 to {_MOST_THREADS}, not {threads}")
        if progress is True:
            with ProgressLine(self.operation.name, sys.stderr) as line:
                self.job.run(number, threads or 0, line.show, _ctrl_c_raises())
            return
        self.job.run(number, threads or 0, progress or None, _ctrl_c_raises())
        if progress:
            progress(1.0, "done")

    def run(self, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        try:
            self._run_job(**self._bind(inputs, keywords))
        except _core.Error as error:
            error.args = (_in_python(str(error), self.operation),)
            raise
        finally:
            if texts := self.job.warnings():
                self.warnings = [_in_python(text, self.operation) for text in texts]
                _context.warn(self.warnings)

    def output(self, port: Port) -> Any:
        value = self.job.output(port.key)
        if not port.flags & _abi.PER_VIEW:
            return from_value(value, 0, self.library, self.backend)
        return [from_value(value, at, self.library, self.backend) for at in range(value.count())]


class Result:
    """Has each output that was made as an attribute, and as an item of `outputs`."""

    def __init__(self, outputs: dict[str, Any], call: _Call) -> None:
        backend, compute_ms, metrics = call.job.report()
        self.outputs = outputs
        self.metrics: dict[str, float] = dict(metrics)
        self.warnings: list[str] = call.warnings
        self.backend: str = _abi.BACKENDS[backend]
        self.compute_ms: float = compute_ms
        """The time of the run without reading, transfers and the building of kernels."""

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["outputs"][name]
        except KeyError:
            raise AttributeError(f"'{name}' was not made; list it in outputs=[...]") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.outputs]

    def __repr__(self) -> str:
        return f"<Result: {', '.join(self.outputs)}, in {self.compute_ms:.3g} ms on {self.backend}>"


def run(operation: str, /, *inputs: Any, outputs: Iterable[str] = (), **keywords: Any) -> Result:
    """Runs an operation with the arguments that its function takes, and gives all its results.

    outputs: the optional outputs to make too.
    """
    call = _Call(operation.replace("_", "-"))
    wanted = [*map(identifier, [outputs] if isinstance(outputs, str) else outputs)]
    ports = call.operation.outputs
    for name in wanted:
        if name not in ports:
            raise _core.UsageError(f"{operation} has the outputs {', '.join(ports)}, not '{name}'")
        call.job.request_output(ports[name].key)
    call.run(inputs, keywords)
    made = {
        name: call.output(port)
        for name, port in ports.items()
        if name in wanted or not port.flags & _abi.OPTIONAL
    }
    return Result(made, call)


def function_of(operation: Operation) -> Callable[..., Any]:
    name = operation.name

    def function(*inputs: Any, **keywords: Any) -> Any:
        call = _Call(name)
        first = call.operation.first_output
        if first and first.flags & _abi.OPTIONAL:
            call.job.request_output(first.key)
        call.run(inputs, keywords)
        return call.output(first) if first else None

    function.__name__ = function.__qualname__ = identifier(name)
    function.__module__ = "voxloupe.operations"
    function.__doc__ = operation.docstring()
    vars(function)["__signature__"] = operation.signature()
    return function
