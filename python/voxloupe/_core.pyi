"""The extension module, whose source is in python/extension."""

from typing import Any, Self

VERSION: str

class Buffer:
    """A dense array that somebody else owns. It offers the buffer protocol and DLPack."""

    note: Any
    def __new__(cls, source: object, /) -> Self:
        """Holds a DLPack capsule, or what offers the buffer protocol. Bools are bytes.

        Raises BufferError if its layout or type would need a copy.
        """
    @classmethod
    def at(
        cls,
        address: int,
        shape: tuple[int, ...],
        type_letter: str,
        backend: int,
        writable: bool,
        owner: object,
        /,
    ) -> Self:
        """Memory that lasts as long as `owner`. The letter is NumPy's `dtype.char`."""
    @property
    def address(self) -> int: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def type(self) -> int:
        """A vlp_type."""
    @property
    def backend(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...
    def __dlpack__(self, **options: object) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
