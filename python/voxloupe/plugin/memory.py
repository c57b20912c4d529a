"""The host's memory as Python's arrays, which a plugin may keep for as long as it likes."""

import ctypes
import functools
import weakref
from collections import deque
from typing import Any

import numpy as np

from voxloupe import _abi
from voxloupe._core import Buffer
from voxloupe.plugin import structs

CUDA_DEFAULT_STREAM = 1
"""As DLPack numbers it."""

_LETTERS = {bit: np.dtype(name).char for name, bit in _abi.TYPES.items()}


@functools.cache
def _cuda_driver() -> ctypes.CDLL:
    driver = ctypes.CDLL("libcuda.so.1")
    driver.cuMemcpy.argtypes = ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t
    return driver


def _check_cuda(code: int) -> None:
    if code:
        text = ctypes.c_char_p()
        _cuda_driver().cuGetErrorString(code, ctypes.byref(text))
        raise RuntimeError(f"CUDA: {(text.value or b'unknown error').decode()}")


def wait_for_cuda() -> None:
    """For all streams, since a library's own are not known here."""
    _check_cuda(_cuda_driver().cuCtxSynchronize())


def copy(address: int, buffer: Buffer) -> None:
    """To either backend if the buffer is on CUDA, and else to the CPU."""
    if buffer.backend == _abi.CPU:
        ctypes.memmove(address, buffer.address, buffer.nbytes)
    elif buffer.nbytes:
        _check_cuda(_cuda_driver().cuMemcpy(address, buffer.address, buffer.nbytes))
        wait_for_cuda()


class _Loan:
    """What an input's arrays keep alive."""

    finalizer: "weakref.finalize[..., Any]"


class Loans:
    """The inputs that one run has read. Each goes back to the host once Python has let go of it."""

    def __init__(self, library: ctypes.CDLL, run: int, host: structs.Host, backend: int) -> None:
        self._library, self._run, self._host, self._backend = library, run, host, backend
        self._held: weakref.WeakValueDictionary[int, _Loan] = weakref.WeakValueDictionary()
        # A finalizer may run on any thread, and in the middle of a call to the host.
        self._dropped: deque[int] = deque()

    def lend(self, array: structs.Array, backend: int, is_writable: bool) -> Buffer:
        address, shape = array.data, array.shape
        extents = (*shape.extent[: shape.rank], *([shape.channels] if shape.channels > 1 else []))
        letter, loan = _LETTERS[shape.type], self._held.get(address)
        if loan:
            self._host.release(self._run, address)  # The host counts each read.
        else:
            loan = self._held[address] = _Loan()
            loan.finalizer = weakref.finalize(loan, self._dropped.append, address)
        return Buffer.at(address, extents, letter, backend, is_writable, loan)

    def release_dropped(self) -> None:
        if self._dropped and self._backend == _abi.CUDA:
            wait_for_cuda()
        while self._dropped:
            self._host.release(self._run, self._dropped.popleft())

    def detach_held(self) -> None:
        """Ends the run's claim on what the plugin has kept, such as a first frame in a global."""
        for address, loan in [*self._held.items()]:
            loan.finalizer.detach()
            detached = self._library.voxloupe_worker_detach(self._run, address)
            weakref.finalize(loan, self._library.voxloupe_detached_free, detached).atexit = False
        self._dropped.clear()
