"""From a function's annotations and docstring to the ports and parameters that it declares."""

import dataclasses
import enum
import inspect
import math
import os
import re
import sys
import types
import typing
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from types import ModuleType
from typing import Annotated, Any, Literal, get_args, get_origin

import numpy as np

from voxloupe import _abi
from voxloupe._stored import Stored
from voxloupe.plugin import annotations as notes
from voxloupe.plugin import structs

_NO_DEFAULT = inspect.Parameter.empty
_SCALARS = {bool: _abi.SWITCH, int: _abi.INTEGER, float: _abi.REAL, str: _abi.TEXT}


class Misuse(Exception):
    """A mistake in a plugin that its message explains, so that no traceback is needed."""


def key_of(name: str) -> bytes:
    return name.rstrip("_").replace("_", "-").encode()


@dataclass
class Hint:
    """An annotation, with its unions and its Annotated flattened."""

    bare: list[Any] = field(default_factory=list)
    notes: list[Any] = field(default_factory=list)
    is_optional: bool = False

    def add(self, annotation: Any) -> "Hint":
        origin, inner = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            self.add(inner[0]).notes += inner[1:]
        elif origin in (typing.Union, types.UnionType):
            for alternative in inner:
                self.add(alternative)
        elif annotation in (None, types.NoneType):
            self.is_optional = True
        else:
            self.bare.append(annotation)
        return self

    def find(self, kind: type) -> list[Any]:
        return [note for note in self.notes if isinstance(note, kind)]

    def classes(self) -> list[type]:
        return [kind for bare in self.bare if isinstance(kind := get_origin(bare) or bare, type)]

    def is_a(self, *bases: type) -> bool:
        return any(issubclass(kind, bases) for kind in self.classes())

    def array_classes(self) -> list[type]:
        return [kind for kind in self.classes() if hasattr(kind, "__dlpack__")]

    def kinds(self, of_any_array: int) -> int:
        bits = {note.bit for note in self.find(notes.Kind)}
        bits |= {kind._KIND for kind in self.classes() if issubclass(kind, Stored)}
        return sum(bits) or (of_any_array if self.array_classes() else 0)

    def types(self) -> int:
        """Those that it names, as in Annotated[Image, np.float32] or NDArray[np.float32]."""
        given = [
            *self.notes,
            *(t for bare in self.bare for a in get_args(bare) for t in get_args(a)),
        ]
        names = {t.__name__ for t in given if isinstance(t, type) and issubclass(t, np.generic)}
        return sum(_abi.TYPES.get(name, 0) for name in names)

    def choices(self) -> dict[str, Any]:
        """The values of a Literal or an Enum, by the words for them."""
        if self.is_a(enum.Enum):
            return {key_of(member.name.lower()).decode(): member for member in self.bare[0]}
        literals = (bare for bare in self.bare if get_origin(bare) is Literal)
        return {str(value): value for literal in literals for value in get_args(literal)}


@dataclass
class Port:
    name: str
    """That of the argument, or of the field in a tuple of outputs."""
    declared: structs.Port
    columns: dict[str, "Column"] = field(default_factory=dict)


@dataclass
class Column:
    declared: structs.Column
    dtype: type
    choices: list[Any]


@dataclass
class Parameter:
    name: str
    declared: structs.Parameter
    convert: Callable[[Any], Any]
    """Makes the argument from the host's number, numbers or text."""


def _fields_of(kind: Any) -> dict[str, Any]:
    """Of a NamedTuple or a dataclass; any other has none."""
    has_fields = hasattr(kind, "_fields") or dataclasses.is_dataclass(kind)
    return typing.get_type_hints(kind, include_extras=True) if has_fields else {}


def _help_in(docstring: str | None, name: str) -> str | None:
    """From "name: text", "name (type): text", ":param name: text", or NumPy's "name : type"."""
    heading = rf"(?::param )?{name}(?: \(.*?\))?:|{name} : .*"
    entry = rf"^( *)(?:{heading})(.*(?:\n\1 +\S.*)*)"
    found = re.search(entry, docstring or "", re.MULTILINE)
    return " ".join(found[2].split()) if found else None


def _texts(name: str, hint: Hint, docstring: str | None) -> dict[str, bytes | None]:
    given = [*hint.find(str), _help_in(docstring, name), name.replace("_", " ").capitalize()]
    units = [unit.name.encode() for unit in hint.find(notes.Unit)]
    text = next(filter(None, given)).removesuffix(".")
    return {"key": key_of(name), "help": text.encode(), "unit": units[0] if units else None}


def _joined(choices: dict[str, Any]) -> bytes | None:
    if any("|" in word for word in choices):
        raise Misuse(f"a choice cannot hold '|', as one of {[*choices]} does")
    return "|".join(choices).encode() or None


def _port(name: str, hint: Hint, kinds: int, docstring: str | None, flags: int = 0) -> Port:
    flags |= sum({note.bit for note in hint.find(notes.PortFlag)})
    flags |= _abi.OPTIONAL if hint.is_optional else 0
    pictures = _abi.TYPES["uint8"] | _abi.TYPES["uint16"] | _abi.TYPES["float32"]
    types = pictures if flags & _abi.PHOTOGRAPH else hint.types()
    texts = _texts(name, hint, docstring)
    return Port(name, structs.Port(**texts, kinds=kinds, types=types, flags=flags))


def _column(name: str, hint: Hint, docstring: str | None) -> Column:
    choices, texts = hint.choices(), _texts(name, hint, docstring)
    if hint.is_a(str) and not choices:
        raise Misuse(f"the column '{name}' is text; list its words with Literal")
    kind = structs.BOX_COLUMN if hint.is_a(notes.Box) else structs.NUMBERS_COLUMN
    kind = structs.CHOICE_COLUMN if choices else kind
    declared = structs.Column(texts["key"], texts["help"], _joined(choices), kind)
    dtype = np.int32 if choices else np.int64 if hint.is_a(int) else np.float64
    return Column(declared, dtype, [*choices.values()])


def _row_class(hint: Hint) -> Any:
    """That of list[Row], which stands for a table."""
    inner = get_args(hint.bare[0]) if hint.is_a(list) else ()
    return inner[0] if inner and _fields_of(inner[0]) else None


def _output_kind(hint: Hint) -> int:
    return _abi.TABLE if _row_class(hint) else hint.kinds(_abi.FIELD)


def _output(name: str, hint: Hint, docstring: str | None, flags: int) -> Port:
    kind, row = _output_kind(hint), _row_class(hint)
    if not kind or kind == _abi.CALIBRATION or (kind == _abi.TABLE and not row):
        raise Misuse(
            f"annotate the output '{name}' with a kind, such as voxloupe.Image, "
            "or for a table with list[Row], where Row is a NamedTuple"
        )
    port = _port(name, hint, kind, docstring, flags)
    port.declared.flags &= ~_abi.PHOTOGRAPH
    if row:
        fields, text = _fields_of(row), inspect.getdoc(row)
        port.columns = {at: _column(at, Hint().add(fields[at]), text) for at in fields}
        listed = [column.declared for column in port.columns.values()]
        port.declared.columns = structs.table(structs.Column, listed)
    return port


def _type_of(name: str, hint: Hint) -> tuple[int, Callable[[Any], Any]]:
    if values := [*hint.choices().values()]:
        return _abi.CHOICE, lambda index: values[int(index)]
    if hint.is_a(PurePath):
        return _abi.FILE, lambda path: Path(path) if path else None
    for kind in sorted(hint.classes(), key=lambda kind: kind is not float):
        if kind in _SCALARS:
            return _SCALARS[kind], kind
    if hint.is_a(Sequence):
        element = int if int in get_args(hint.bare[0]) else float
        container = list if hint.is_a(list) else tuple
        return _abi.REALS, lambda numbers: container(map(element, numbers))
    raise Misuse(
        f"annotate '{name}' with a kind, such as voxloupe.Image, or with bool, int, float, str, "
        "Path, a Literal or tuple[float, ...]"
    )


def _default_text(name: str, kind: int, hint: Hint, default: Any, folder: Path) -> str:
    """A default file lies in the plugin's folder, wherever the command runs."""
    if kind in (_abi.TEXT, _abi.FILE):
        if default is _NO_DEFAULT or not default:
            return ""
        return str(folder / default if kind == _abi.FILE else default)
    if default is _NO_DEFAULT:
        raise Misuse(f"give '{name}' a default")
    if default is None:
        return "auto"
    if kind == _abi.CHOICE:
        words = (word for word, value in hint.choices().items() if value == default)
        return next(words, str(default))
    if kind == _abi.SWITCH:
        return "on" if default else "off"
    return ",".join(str(number) for number in np.ravel(default).tolist())


def _parameter(slot: inspect.Parameter, hint: Hint, docstring: str | None, at: Path) -> Parameter:
    kind, convert = _type_of(slot.name, hint)
    initial = _default_text(slot.name, kind, hint, slot.default, at)
    if kind == _abi.TEXT and (hint.is_optional or slot.default is None):
        convert = lambda text: text or None  # noqa: E731
    bounds = next(iter(hint.find(notes.Range)), notes.Range(0, 0))
    if not math.isfinite(bounds.maximum - bounds.minimum):
        raise Misuse(f"give the range of '{slot.name}' two finite ends")
    flags = _abi.ADVANCED if hint.find(notes.Advanced) else 0
    declared = structs.Parameter(
        **_texts(slot.name, hint, docstring),
        initial=os.fsencode(initial),
        choices=_joined(hint.choices()),
        minimum=bounds.minimum,
        maximum=bounds.maximum,
        type=kind,
        flags=flags | (_abi.REQUIRED if slot.default is _NO_DEFAULT else 0),
    )
    return Parameter(slot.name, declared, convert)


class Signature:
    """An operation, as a decorated function declares it."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        options: notes.Options = getattr(function, notes.MARK)
        self.function, self.library = function, options.arrays
        self.name = options.name.encode() if options.name else key_of(function.__name__)
        self._docstring = inspect.getdoc(function)
        summary = (self._docstring or function.__name__).partition("\n")[0]
        self.summary = summary.removesuffix(".").encode()
        self.inputs: list[Port] = []
        self.parameters: list[Parameter] = []
        self.run_arguments: list[str] = []
        hints = typing.get_type_hints(function, include_extras=True)
        for slot in inspect.signature(function).parameters.values():
            self._add_argument(slot, hints.get(slot.name, type(slot.default)), folder)
        if "return" not in hints:
            raise Misuse("annotate what it returns, as in '-> voxloupe.Image'")
        self._read_outputs(hints["return"])
        self.library = None if self.library is np else self.library
        self.backends = self._backends(options.backends)

    def _add_argument(self, slot: inspect.Parameter, annotation: Any, folder: Path) -> None:
        if slot.kind not in (slot.POSITIONAL_OR_KEYWORD, slot.KEYWORD_ONLY):
            raise Misuse(f"'{slot.name}' must be one argument that can be passed by its name")
        hint = Hint().add(annotation)
        if hint.is_a(notes.Run):
            self.run_arguments.append(slot.name)
        elif kinds := hint.kinds(_abi.ARRAY_KINDS):
            hint.is_optional |= slot.default is None
            self.inputs.append(_port(slot.name, hint, kinds, self._docstring))
            for kind in hint.array_classes():
                self.library = self.library or sys.modules[kind.__module__.partition(".")[0]]
        else:
            self.parameters.append(_parameter(slot, hint, self._docstring, folder))

    def _read_outputs(self, annotation: Any) -> None:
        self.is_per_view = get_origin(annotation) in (Iterator, Generator)
        hint = Hint().add(get_args(annotation)[0] if self.is_per_view else annotation)
        flags = _abi.PER_VIEW if self.is_per_view else 0
        self.has_several = bool(hint.bare) and not _output_kind(hint)
        self.outputs: list[Port] = []
        if not self.has_several:
            unnamed = [hint] if hint.bare else []
        elif fields := _fields_of(hint.bare[0]):
            text, unnamed = inspect.getdoc(hint.bare[0]), []
            self.outputs = [_output(at, Hint().add(fields[at]), text, flags) for at in fields]
        else:
            inner = get_args(hint.bare[0]) if hint.is_a(tuple) else hint.bare
            unnamed = [Hint().add(one) for one in inner]
        for one in unnamed:
            self.outputs.append(_output(self._free_name(one), one, self._docstring, flags))

    def _free_name(self, hint: Hint) -> str:
        """An output with no name of its own is called after its kind."""
        taken = {one.name for one in [*self.inputs, *self.outputs]}
        taken |= {one.name for one in self.parameters}
        kinds = _abi.kind_names(_output_kind(hint) & ~(_abi.IMAGE | _abi.FIELD))
        names = [*kinds, *(f"new_{kind}" for kind in kinds), "result"]
        names += (f"result_{number}" for number in range(2, len(taken) + 3))
        return next(name for name in names if name not in taken)

    def _backends(self, chosen: tuple[str, ...] | None) -> tuple[str, ...]:
        possible = _backends_of(self.library)
        if chosen is not None and not (chosen and set(chosen) <= {"cpu", "cuda"}):
            raise Misuse(f'backends are "cpu" and "cuda", not {chosen}')
        if chosen and "cuda" in chosen and self.library is None:
            raise Misuse("NumPy has no arrays on cuda; give arrays=torch or arrays=cupy")
        return chosen or possible


def _backends_of(library: ModuleType | None) -> tuple[str, ...]:
    """By how it was built, and not by the GPU at hand, since declarations are cached."""
    if library and library.__name__ == "cupy":
        return ("cuda",)
    has_cuda = getattr(getattr(library, "version", None), "cuda", None)
    return ("cpu", "cuda") if has_cuda else ("cpu",)
