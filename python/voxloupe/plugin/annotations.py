"""What an author writes: the decorator, and the annotations of ports and parameters."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Annotated, Any, TypeAlias, TypeVar, overload

from voxloupe import _abi

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Kind:
    bit: int


@dataclass(frozen=True)
class PortFlag:
    bit: int


@dataclass(frozen=True)
class Range:
    """The least and the greatest value of a number, which its slider also spans."""

    minimum: float
    maximum: float


@dataclass(frozen=True)
class Unit:
    """The unit of a port or parameter, such as "px"."""

    name: str


@dataclass(frozen=True)
class Advanced:
    """Lists a parameter apart in the help, and folds it away in the viewer."""


ADVANCED = Advanced()
VOLUME = PortFlag(_abi.VOLUME)
OWN_GRID = PortFlag(_abi.OWN_GRID)
UNPOSED = PortFlag(_abi.UNPOSED)

Image: TypeAlias = Annotated[Any, Kind(_abi.IMAGE)]
"""(height, width) or (height, width, 2 to 4), of any type. Reals run from 0 to 1."""
Photograph: TypeAlias = Annotated[Image, PortFlag(_abi.PHOTOGRAPH)]
"""An input that always comes as (height, width, 3) in float32, from 0 to 1."""
Mask: TypeAlias = Annotated[Any, Kind(_abi.MASK)]
Disparity: TypeAlias = Annotated[Any, Kind(_abi.DISPARITY)]
Depth: TypeAlias = Annotated[Any, Kind(_abi.DEPTH)]
Labels: TypeAlias = Annotated[Any, Kind(_abi.LABELS)]
Field: TypeAlias = Annotated[Any, Kind(_abi.FIELD)]
Distance: TypeAlias = Annotated[Any, Kind(_abi.DISTANCE)]
Sites: TypeAlias = Annotated[Any, Kind(_abi.SITES)]
Probability: TypeAlias = Annotated[Any, Kind(_abi.PROBABILITY)]


class Box(tuple[float, ...]):
    """A table's cell that holds x0, y0, z0, x1, y1 and z1 in the world. Any six numbers serve."""


class Run(ABC):
    """What an argument with this annotation is given."""

    backend: str
    """Where the arrays are: "cpu" or "cuda", which PyTorch takes as a device."""
    threads: int
    """The most CPU threads to use."""

    @abstractmethod
    def progress(self, fraction: float, stage: str = "") -> None:
        """Shows how far the run is, and that it is alive. It may be called from any thread."""

    @abstractmethod
    def metric(self, name: str, value: float) -> None:
        """Adds a number to the report."""

    @abstractmethod
    def wanted(self, output: str) -> bool:
        """Whether an optional output was asked for."""

    @abstractmethod
    def spacing(self, argument: str) -> Sequence[float] | None:
        """Between the elements of an input array along each axis, if its file says."""


@dataclass(frozen=True)
class Options:
    name: str | None
    arrays: ModuleType | None
    backends: tuple[str, ...] | None


MARK = "__voxloupe_operation__"
"""The attribute in which a decorated function keeps its Options."""


@overload
def operation(function: Function, /) -> Function: ...
@overload
def operation(
    *,
    name: str | None = None,
    arrays: ModuleType | None = None,
    backends: Iterable[str] | None = None,
) -> Callable[[Function], Function]: ...
def operation(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    arrays: ModuleType | None = None,
    backends: Iterable[str] | None = None,
) -> Function | Callable[[Function], Function]:
    """Makes a function of a plugin's file an operation. It can still be called as it is.

    name: the command; by default the function's name, with hyphens for underscores.
    arrays: the library whose arrays it is given, such as `torch` or `cupy`; by default NumPy.
    backends: "cpu", "cuda" or both; by default those that the library has.
    """
    listed = [backends] if isinstance(backends, str) else backends

    def mark(marked: Function) -> Function:
        setattr(marked, MARK, Options(name, arrays, None if listed is None else tuple(listed)))
        return marked

    return mark if function is None else mark(function)
