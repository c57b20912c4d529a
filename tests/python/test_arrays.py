"""Arrays cross into and out of the extension with no copy where their layout allows."""

import numpy as np
import pytest

from voxloupe._arrays import from_buffer, to_buffer
from voxloupe._core import Buffer


def crossed(array: object) -> np.ndarray:
    return from_buffer(to_buffer(array, int))


@pytest.mark.parametrize("letter", "BHILQbhilqfd")
def test_dense_arrays_are_shared(letter: str) -> None:
    array = np.arange(24).astype(letter).reshape(2, 3, 4)
    for back in crossed(array), np.from_dlpack(Buffer(array.__dlpack__())):
        assert np.shares_memory(back, array)
        assert back.dtype == array.dtype
        assert np.array_equal(back, array)
        assert not back.flags.writeable


def test_other_layouts_and_types_are_copied() -> None:
    array = np.arange(24.0).reshape(4, 6)
    unaligned = np.frombuffer(b"-" + array.tobytes(), offset=1).reshape(4, 6)
    for given in array.T, array[::-1, ::2], array.astype(">u2"), array.astype("e"), unaligned:
        assert np.array_equal(crossed(given), given)
    assert np.isnan(crossed(np.ma.masked_less(array, 1))[0, 0])


def test_what_is_no_array_is_refused() -> None:
    with pytest.raises(ValueError, match="complex"):
        crossed(np.zeros(3, complex))
    with pytest.raises(TypeError, match="None is no array"):
        crossed(None)
