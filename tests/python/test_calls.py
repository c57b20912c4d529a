"""Operations as functions: results, errors, progress, threads, forks and the lives of objects."""

import ast
import inspect
import io
import multiprocessing
import os
import random
import signal
import sys
import threading
import weakref
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import voxloupe
from support import BUILD, command, distances, shifted_pair, texture
from voxloupe.stubs import stubs

MASK = np.random.default_rng(1).random((12, 17)) > 0.1


@pytest.fixture
def plugins() -> Iterator[None]:
    voxloupe.configure(plugins=[BUILD / "tests/plugins", BUILD / "tests/host/spelling"])
    yield
    voxloupe.configure()


def test_results_equal_the_commands(tmp_path: Path) -> None:
    left, right = shifted_pair()
    files = [tmp_path / name for name in ("l.png", "r.png", "d.npy", "c.npy")]
    voxloupe.save(files[0], left)
    voxloupe.save(files[1], right)
    command("stereo", *files[:2], "-o", files[2], "--confidence", files[3], "--max-disparity", 15)
    result = voxloupe.run("stereo", files[0], right=right, max_disparity=15, outputs=["confidence"])
    assert np.nanmedian(result.disparity) == pytest.approx(6, abs=0.1)
    np.testing.assert_array_equal(result.disparity, np.load(files[2]))
    np.testing.assert_array_equal(result.confidence, np.load(files[3]))
    planes = left.transpose(2, 0, 1)[None]
    np.testing.assert_array_equal(
        voxloupe.stereo(planes, right, max_disparity=15), result.disparity
    )
    assert result.metrics and result.compute_ms > 0
    with pytest.raises(AttributeError, match="outputs="):
        _ = result.depth


def test_volumes_keep_a_short_last_axis() -> None:
    volume = (np.random.default_rng(2).random((3, 6, 7)) > 0.2).astype(np.uint8).T
    found = voxloupe.edt(volume, spacing=np.array([2, 1, 0.5]))
    np.testing.assert_allclose(found, distances(volume, (2, 1, 0.5)), atol=1e-5)


def test_a_picture_is_not_taken_for_a_volume(tmp_path: Path) -> None:
    voxloupe.save(path := tmp_path / "mask.png", np.dstack([MASK * 1.0] * 3))
    with pytest.raises(voxloupe.UsageError, match='kind="mask"'):
        voxloupe.edt(voxloupe.open(path))
    np.testing.assert_array_equal(voxloupe.edt(voxloupe.open(path, "mask")), voxloupe.edt(path))


def test_a_result_is_the_callers_own() -> None:
    first = voxloupe.edt(MASK, backend="cpu")
    first[:] = -1
    np.testing.assert_allclose(voxloupe.edt(MASK, backend="cpu"), distances(MASK), atol=1e-5)
    assert (first == -1).all() and not first.flags.owndata


def test_other_libraries_get_their_own_arrays(monkeypatch: pytest.MonkeyPatch) -> None:
    class Foreign:
        itemsize, ndim = 1, 2

        def __init__(self, source: object) -> None:
            self.array = np.from_dlpack(source)
            self.__dlpack__ = self.array.__dlpack__
            self.__dlpack_device__ = self.array.__dlpack_device__

    monkeypatch.setattr(sys.modules[__name__], "from_dlpack", Foreign, raising=False)
    found = voxloupe.edt(Foreign(MASK))
    assert isinstance(found, Foreign)
    np.testing.assert_array_equal(found.array, voxloupe.edt(MASK))


def test_signatures_come_from_declarations() -> None:
    slots = inspect.signature(voxloupe.gaze_cut).parameters
    assert [*slots][:3] == ["left", "right", "calibration"]
    assert (slots["cost"].default, slots["subpixel"].default) == ("ad-census", True)
    assert slots["min_disparity"].default is None
    assert "from_" in inspect.signature(voxloupe.pose).parameters
    assert "left_rectified" in voxloupe.stereo.__doc__
    stubbed = {node.name for node in ast.parse(stubs()).body if isinstance(node, ast.FunctionDef)}
    assert stubbed == set(dir(voxloupe.operations)) >= {"edt", "set_scale"}


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, "96×48", lambda: voxloupe.stereo(texture(48, 96), texture(40, 96))),
        (ValueError, "^count takes", lambda: voxloupe.superpixels(texture(9, 9), count=-1)),
        (ValueError, "no image has the shape", lambda: voxloupe.superpixels(np.zeros(5))),
        (ValueError, "^input: ", lambda: voxloupe.edt(np.zeros((0, 4)))),
        (ValueError, "by 16", lambda: voxloupe.unproject(np.zeros((4, 4), np.int16))),
        (ValueError, "takes scene, not ndarray", lambda: voxloupe.surface(MASK)),
        (ValueError, "backend is one of", lambda: voxloupe.edt(MASK, backend="tpu")),
        (ValueError, "has the outputs", lambda: voxloupe.run("edt", MASK, outputs=["x"])),
        (ValueError, "no operation", lambda: voxloupe.run("absent")),
        (TypeError, "unexpected keyword argument 'x'", lambda: voxloupe.edt(MASK, x=1)),
        (TypeError, "missing the argument 'right'", lambda: voxloupe.stereo(MASK)),
        (TypeError, "multiple values", lambda: voxloupe.edt(MASK, input=MASK)),
        (TypeError, "takes 1 positional", lambda: voxloupe.edt(MASK, MASK)),
        (FileNotFoundError, "absent.png", lambda: voxloupe.edt("absent.png")),
    ],
)
def test_bad_calls_raise(error: type[Exception], words: str, call: object) -> None:
    with pytest.raises(error, match=words):
        call()


@pytest.mark.usefixtures("plugins")
def test_a_users_operation_is_a_function(tmp_path: Path) -> None:
    (tmp_path / "table").write_text("cd")
    assert voxloupe.spell(MASK, words="ab", table=tmp_path / "table").tobytes() == b"abcd"
    assert inspect.signature(voxloupe.spell).parameters["words"].default is inspect.Parameter.empty
    assert "def spell(" in stubs()


@pytest.mark.usefixtures("plugins")
def test_ctrl_c_cancels_while_other_threads_run() -> None:
    begun = threading.Event()
    thread = threading.Thread(target=lambda: begun.wait() and os.kill(os.getpid(), signal.SIGINT))
    thread.start()

    def note(fraction: float, stage: str) -> None:
        if (fraction, stage) == (0.5, "Waiting") and not begun.is_set():
            threading.Timer(0.01, begun.set).start()

    # A test run in the background inherits a SIGINT that is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        voxloupe.endless(MASK, progress=note)
    thread.join()


@pytest.mark.usefixtures("plugins")
def test_progress_is_shown_and_may_raise(monkeypatch: pytest.MonkeyPatch) -> None:
    class Terminal(io.StringIO):
        def flush(self) -> None:
            if "Waiting" in self.getvalue().split("\r")[-1]:
                raise TimeoutError

    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with pytest.raises(TimeoutError):
        voxloupe.endless(MASK, progress=True)
    assert terminal.getvalue().startswith("\rendless:  50%")


def test_threads_call_at_once() -> None:
    masks = [np.random.default_rng(seed).random((64, 64)) > 0.05 for seed in range(40)]
    with ThreadPoolExecutor(4) as pool:
        found = [*pool.map(voxloupe.edt, masks)]
    np.testing.assert_array_equal(found, [*map(voxloupe.edt, masks)])


def test_a_forked_child_calls_too() -> None:
    mask = np.random.default_rng(0).random((600, 600)) > 0.01
    expected = voxloupe.edt(mask, backend="cpu", threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(_edt_on_two_threads, [mask]).get(60)
    np.testing.assert_array_equal(found, expected)


def test_a_child_in_another_folder_has_the_same_plugins(monkeypatch: pytest.MonkeyPatch) -> None:
    with monkeypatch.context() as patch:
        patch.chdir(BUILD / "tests/host/spelling")
        patch.setenv("VOXLOUPE_PLUGIN_PATH", ".")
        voxloupe.configure()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        names = pool.apply_async(_operation_names).get(60)
    voxloupe.configure()
    assert "spell" in names


def _operation_names() -> list[str]:
    return dir(voxloupe.operations)


def _edt_on_two_threads(mask: np.ndarray) -> np.ndarray:
    return voxloupe.edt(mask, backend="cpu", threads=2)


def test_objects_are_freed_in_any_order() -> None:
    """The limit has room for few results, so any that stayed would end the calls."""
    voxloupe.configure(max_memory=1 << 20)
    kept, choose, expected = [], random.Random(0), voxloupe.edt(MASK)
    for turn in range(5000):
        mask = MASK.copy()
        kept.append(voxloupe.edt(mask, backend="cpu")[::-1])
        gone = weakref.ref(mask)
        del mask
        assert gone() is None
        if turn == 4990:
            voxloupe.configure()
        if len(kept) > 50:
            assert np.array_equal(kept.pop(choose.randrange(50))[::-1], expected)
