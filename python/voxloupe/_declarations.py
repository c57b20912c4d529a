"""What an operation declares, and the signature and the docstring that follow from it."""

import inspect
import keyword
import textwrap
from typing import Any, NamedTuple

from voxloupe import _abi

_CLASSES = {
    _abi.VIEWS: "Views",
    _abi.SCENE: "Scene",
    _abi.CALIBRATION: "Calibration",
    _abi.POINTS: "Points",
    _abi.MESH: "Mesh",
    _abi.TABLE: "Table",
}

_OPTIONS = {
    "backend": ("Literal['auto', 'cpu', 'cuda', 'opencl']", "auto", "Where it runs"),
    "threads": ("int | None", None, "The most CPU threads [default: one a core]"),
    "progress": (
        "bool | Callable[[float, str], object]",
        False,
        "True shows it, and a function is given the fraction done and the stage",
    ),
}


class _Annotation(str):
    """An annotation, which a signature shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def identifier(key: str) -> str:
    name = key.replace("-", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


class Port(NamedTuple):
    key: str
    help: str | None
    unit: str | None
    kinds: int
    flags: int

    def input_annotation(self) -> str:
        names = ["Array"] if self.kinds & _abi.ARRAY_KINDS else []
        names += [name for kind, name in _CLASSES.items() if self.kinds & kind]
        names += ["Sequence[Array]"] if self.kinds & _abi.VIEWS else []
        return " | ".join([*names, "AnyPath", *(["None"] if self.flags & _abi.OPTIONAL else [])])

    def output_annotation(self) -> str:
        name = _CLASSES.get(self.kinds, "Array")
        return f"list[{name}]" if self.flags & _abi.PER_VIEW else name


class Parameter(NamedTuple):
    key: str
    help: str | None
    unit: str | None
    initial: str
    choices: str | None
    minimum: float
    maximum: float
    type: int
    flags: int

    def default(self) -> object:
        """None stands for "auto", and for no file."""
        text = self.initial or ""
        if self.flags & _abi.REQUIRED:
            return inspect.Parameter.empty
        if self.type in (_abi.TEXT, _abi.FILE):
            return text if self.type == _abi.TEXT else text or None
        if text == "auto":
            return None
        if self.type == _abi.REALS:
            return tuple(map(float, text.split(",")))
        if self.type == _abi.SWITCH:
            return text == "on"
        if self.type == _abi.CHOICE:
            return text
        return int(float(text)) if self.type == _abi.INTEGER else float(text)

    def annotation(self) -> str:
        choices = ", ".join(map(repr, (self.choices or "").split("|")))
        names = "bool", "int", "float", f"Literal[{choices}]", "float | Sequence[float]"
        name = (*names, "str", "AnyPath")[self.type]
        return f"{name} | None" if self.default() is None else name


def _entry(name: str, kind: str, of: Port | Parameter) -> str:
    text = f"{of.help or ''}{f', in {of.unit}' if of.unit else ''}"
    if isinstance(of, Parameter) and (of.minimum or of.maximum):
        text += f" [{of.minimum:g} to {of.maximum:g}]"
    return _wrapped(name, kind, text)


def _wrapped(name: str, kind: str, text: str) -> str:
    return f"{name} : {kind}\n" + textwrap.indent(textwrap.fill(text, 84), "    ")


class Operation:
    """Its ports and parameters are listed by their names in Python."""

    def __init__(
        self,
        name: str,
        summary: str | None,
        inputs: list[Any],
        outputs: list[Any],
        parameters: list[Any],
    ) -> None:
        self.name = name
        self.summary = summary or name
        self.inputs = {identifier(entry[0]): Port(*entry) for entry in inputs}
        self.outputs = {identifier(entry[0]): Port(*entry) for entry in outputs}
        self.parameters = {identifier(entry[0]): Parameter(*entry) for entry in parameters}
        self.required = [
            name for name, port in self.inputs.items() if not port.flags & _abi.OPTIONAL
        ]
        self.first_output = next(iter(self.outputs.values()), None)
        """None if it only measures."""

    def _options(self) -> dict[str, tuple[str, object, str]]:
        """Those of every operation, unless it has a use of its own for the name."""
        own = self.inputs.keys() | self.parameters.keys()
        return {name: option for name, option in _OPTIONS.items() if name not in own}

    def signature(self) -> inspect.Signature:
        slot = inspect.Parameter
        slots = [
            slot(name, slot.POSITIONAL_OR_KEYWORD, annotation=_Annotation(port.input_annotation()))
            for name, port in self.inputs.items()
            if name in self.required
        ]
        keywords: list[tuple[str, str, object]] = [
            (name, port.input_annotation(), None)
            for name, port in self.inputs.items()
            if name not in self.required
        ]
        keywords += [(name, at.annotation(), at.default()) for name, at in self.parameters.items()]
        keywords += [(name, kind, default) for name, (kind, default, _) in self._options().items()]
        slots += [
            slot(name, slot.KEYWORD_ONLY, default=default, annotation=_Annotation(kind))
            for name, kind, default in keywords
        ]
        result = _Annotation(self.first_output.output_annotation()) if self.first_output else None
        return inspect.Signature(slots, return_annotation=result)

    def docstring(self) -> str:
        def ports(listed: dict[str, Port]) -> list[str]:
            return [
                _entry(name, " or ".join(_abi.kind_names(port.kinds)), port)
                for name, port in listed.items()
            ]

        first, *others = ports(self.outputs) or ["None"]
        lines = [f"{self.summary}.", "", "Parameters", "----------", *ports(self.inputs)]
        lines += [_entry(name, at.annotation(), at) for name, at in self.parameters.items()]
        lines += [_wrapped(name, kind, text) for name, (kind, _, text) in self._options().items()]
        lines += ["", "Returns", "-------", first]
        if others:
            call = f'voxloupe.run("{self.name}", ..., outputs=[...])'
            lines += ["", "Notes", "-----", f"{call} gives these too:", "", *others]
        return "\n".join(lines)
