"""The structs of voxloupe/plugin.h and voxloupe/host.h, as far as they are used.

They only ever grow at their ends.
"""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_int64,
    c_uint32,
    c_void_p,
)
from typing import Any

OK, FAILED, CANCELLED = range(3)
WARNING, ERROR = 1, 2
NUMBERS_COLUMN, CHOICE_COLUMN, _, BOX_COLUMN = range(4)
MAX_RANK = 5


def _fields(names: str, kind: Any) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Shape(Structure):
    _fields_ = [("extent", c_int64 * MAX_RANK), *_fields("rank channels type", c_int32)]


class Array(Structure):
    _fields_ = [("data", c_void_p), ("shape", Shape)]


class Placement(Structure):
    _fields_ = [
        *_fields("size has_origin", c_uint32),
        *_fields("spacing origin", c_double * MAX_RANK),
        ("rest", c_int64 * 15),
    ]


class Calibration(Structure):
    _fields_ = [*_fields("size raw", c_uint32), ("cameras", c_void_p * 2)]


class Input(Structure):
    _fields_ = [
        *_fields("size kind", c_uint32),
        ("count", c_int64),
        ("name", c_char_p),
        ("parts", POINTER(c_char_p)),
    ]


def _call(result: Any, *arguments: Any) -> Any:
    return CFUNCTYPE(result, c_void_p, *arguments)


class Host(Structure):
    _fields_ = [
        ("size", c_uint32),
        ("number", _call(c_double, c_char_p)),
        ("numbers", _call(POINTER(c_double), c_char_p, POINTER(c_int32))),
        ("input", _call(POINTER(Input), c_char_p)),
        *_fields("camera block", _call(c_void_p, c_char_p, c_int64)),
        ("read", _call(POINTER(Array), c_char_p, c_int64, c_char_p, c_int)),
        ("wanted", _call(c_bool, c_char_p)),
        ("write", _call(c_void_p, c_char_p, c_int64, c_char_p, POINTER(Shape), c_int)),
        ("hand_over", _call(c_int, c_int64)),
        ("scratch", c_void_p),
        ("release", _call(None, c_void_p)),
        *_fields("memory_left keep kept", c_void_p),
        ("progress", _call(c_bool, c_double, c_char_p)),
        ("report", _call(None, c_int, c_char_p)),
        ("metric", _call(None, c_char_p, c_double)),
        ("extension", c_void_p),
        ("calibration", _call(POINTER(Calibration), c_char_p, c_char_p)),
        ("add_block", _call(c_int64, c_char_p, c_char_p)),
        ("has", _call(c_bool, c_char_p, c_int64, c_char_p)),
        ("tally", c_void_p),
        ("view_name", _call(c_char_p, c_char_p, c_int64)),
        ("placement", _call(None, c_char_p, POINTER(Placement))),
        ("place", _call(c_int, c_char_p, POINTER(Placement))),
        *_fields("inherited read_photographs", c_void_p),
        ("add_view", _call(c_int64, c_char_p, c_char_p, c_char_p, c_int64)),
        *_fields("share_frame preview", c_void_p),
        ("text", _call(c_char_p, c_char_p)),
    ]


class Run(Structure):
    _fields_ = [("size", c_uint32), ("host", POINTER(Host)), *_fields("backend threads", c_int32)]


RunFunction = _call(c_int)


class Column(Structure):
    _fields_ = [*_fields("key help choices", c_char_p), ("type", c_int)]


class Port(Structure):
    _fields_ = [
        *_fields("key help unit", c_char_p),
        *_fields("kinds types flags", c_uint32),
        ("columns", POINTER(Column)),
    ]


class Parameter(Structure):
    _fields_ = [
        *_fields("key help unit initial choices", c_char_p),
        *_fields("minimum maximum", c_double),
        *_fields("type flags", c_uint32),
    ]


class Operation(Structure):
    _fields_ = [
        *_fields("name summary", c_char_p),
        *_fields("inputs outputs", POINTER(Port)),
        ("parameters", POINTER(Parameter)),
        *_fields("run_cpu run_cuda run_opencl", RunFunction),
    ]


class Plugin(Structure):
    _fields_ = [
        *_fields("abi_version size operation_size port_size parameter_size", c_uint32),
        *_fields("name version", c_char_p),
        ("operations", POINTER(Operation)),
        ("column_size", c_uint32),
    ]


def table(kind: Any, entries: list[Any]) -> Any:
    """An array that ends with a zeroed entry."""
    return (kind * (len(entries) + 1))(*entries)
