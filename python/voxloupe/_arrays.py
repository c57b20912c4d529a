"""Arrays of NumPy, PyTorch, CuPy and others, to and from the extension's Buffer."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from voxloupe._core import Buffer

Array: TypeAlias = Any
"""An array of NumPy, or of any library that has DLPack."""

_DLPACK_CUDA = (2, 13)
_CUDA_ALIGNMENT = 16
_libraries: dict[type, ModuleType | None] = {}


def library_of(array: object) -> ModuleType | None:
    """The module whose array this is, unless that is NumPy or it has no DLPack."""
    kind = type(array)
    if kind not in _libraries:
        _libraries[kind] = _find_library(array)
    return _libraries[kind]


def _find_library(array: object) -> ModuleType | None:
    if isinstance(array, np.ndarray | Buffer) or not hasattr(array, "__dlpack__"):
        return None
    if hasattr(array, "__array_namespace__"):
        namespace: ModuleType = array.__array_namespace__()
        return namespace
    modules = (sys.modules.get(base.__module__.partition(".")[0]) for base in type(array).__mro__)
    return next((module for module in modules if hasattr(module, "from_dlpack")), None)


def is_on_cuda(array: Array) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _DLPACK_CUDA


def to_buffer(array: Array, cuda_stream: Callable[[], int]) -> Buffer:
    """Shares the array's memory, or that of a copy if its layout or type needs one.

    The stream that `cuda_stream` gives is made to wait for the work that fills a CUDA array.
    """
    if isinstance(array, Buffer):
        return array
    library = library_of(array)
    if library is None:
        return _numpy_buffer(array)
    if getattr(array, "requires_grad", False):
        array = array.detach()
    on_cuda = is_on_cuda(array)
    stream = cuda_stream() if on_cuda else None
    try:
        buffer = Buffer(array.__dlpack__(stream=stream))
        if buffer.address % (_CUDA_ALIGNMENT if on_cuda else array.itemsize) == 0:
            return buffer
    except BufferError:
        if "float" in str(array.dtype) and array.itemsize < 4:
            array = library.asarray(array, dtype=library.float32)
    # Each library has its own word for a dense copy, but all of them join arrays into a new one.
    dense = library.concatenate([array.reshape(-1)]).reshape(array.shape)
    try:
        return Buffer(dense.__dlpack__(stream=stream))
    except BufferError:
        raise _unfit(array) from None


def _numpy_buffer(given: object) -> Buffer:
    array = _filled(given) if isinstance(given, np.ma.MaskedArray) else np.asarray(given)
    if array.dtype.kind not in "biuf":
        raise _unfit(array) if array.ndim else TypeError(f"{given!r:.60} is no array")
    try:
        return Buffer(array)
    except BufferError:
        dtype = array.dtype.newbyteorder("=")
    if dtype.kind == "f":
        dtype = np.dtype(np.float32 if dtype.itemsize <= 4 else np.float64)
    try:
        return Buffer(np.array(array, dtype, order="C"))
    except BufferError:
        raise _unfit(array) from None


def _filled(array: "np.ma.MaskedArray[Any, Any]") -> Array:
    """What is masked is unknown, and only reals can say so."""
    if array.dtype.kind != "f" and np.ma.is_masked(array):
        raise ValueError("a masked array must hold reals, or be filled first")
    return array.filled(np.nan if array.dtype.kind == "f" else 0)


def _unfit(array: Array) -> ValueError:
    return ValueError(
        f"an array has up to 6 axes of bools, integers or reals, not {array.ndim} of {array.dtype}"
    )


def from_buffer(buffer: Buffer, library: ModuleType | None = None) -> Array:
    """An array of that library, or of NumPy, on the buffer's own memory."""
    return np.asarray(buffer) if library is None else library.from_dlpack(buffer)


def to_numpy(array: Array) -> Array:
    """For what only the CPU reads. It copies from a GPU."""
    if library_of(array) is None:
        return np.asarray(array)
    if hasattr(array, "detach"):
        return array.detach().cpu().numpy()
    return array.get() if hasattr(array, "get") else np.asarray(array)


def as_picture(array: Array) -> Array:
    """Drops leading axes of length 1, and puts planes of colour last, as PyTorch's need.

    Bools become reals, since as bytes they would be black.
    """
    if not hasattr(array, "ndim"):
        array = np.asarray(array)
    library = library_of(array) or np
    if array.dtype == getattr(library, "bool_", getattr(library, "bool", bool)):
        array = library.asarray(array, dtype=library.float32)
    while array.ndim > 2 and array.shape[0] == 1 and (array.ndim > 3 or array.shape[2] > 4):
        array = array[0]
    if array.ndim == 3 and array.shape[0] in (3, 4) and array.shape[2] > 4:
        return library.moveaxis(array, 0, 2)
    return array
