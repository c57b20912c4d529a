"""`view` and `screenshot`, with the real viewer."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pytest

import voxloupe
from support import texture


@pytest.fixture
def trace(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """Gives the viewer a display and a home, and names the file in which it describes itself."""
    if not shutil.which("Xvfb"):
        pytest.skip("it needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "960x540x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        monkeypatch.setenv("VOXLOUPE_TRACE", str(tmp_path / "trace"))
        for name in "XDG_STATE_HOME", "XDG_CACHE_HOME":
            monkeypatch.setenv(name, str(tmp_path))
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        yield tmp_path / "trace"
        server.terminate()


def await_layers(trace: Path, is_ready: Callable[[dict], object]) -> dict:
    """By their names without extensions."""
    deadline = time.monotonic() + 120
    while True:
        state = json.loads(trace.read_text()) if trace.exists() else {"layers": {}}
        layers = {Path(name).stem: layer for name, layer in state["layers"].items()}
        if is_ready(layers):
            return layers
        assert time.monotonic() < deadline, state
        time.sleep(0.02)


def test_layers_are_added_and_replaced(trace: Path) -> None:
    picture = texture(48, 64)
    labels = voxloupe.superpixels(picture)
    with voxloupe.view(photo=picture.transpose(2, 0, 1), labels=labels) as viewer:
        layers = await_layers(trace, lambda layers: len(layers) == 2)
        assert (layers["photo"]["mode"], layers["labels"]["mode"]) == ("picture", "boundaries")
        viewer["photo"] = picture[::-1]
        await_layers(trace, lambda now: now["photo"]["revision"] > layers["photo"]["revision"])
        viewer["bright"] = picture[..., 0] > 128
        viewer["cloud"] = voxloupe.Points(np.eye(3))
        assert await_layers(trace, lambda now: len(now) == 4)["bright"]["mode"] == "mask"
        with pytest.raises(ValueError, match="no slash"):
            viewer["../outside"] = picture
    viewer["photo"] = picture
    assert not viewer.is_open and not [*trace.parent.glob("voxloupe-*")]


def test_a_screenshot_needs_no_display(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        monkeypatch.delenv(name)
    green = np.full((48, 64, 3), (10, 200, 30), np.uint8)
    with pytest.raises(voxloupe.Error, match="no display"):
        voxloupe.view(green)
    voxloupe.screenshot(tmp_path / "shot.png", green)
    assert voxloupe.open(tmp_path / "shot.png")[450, 720, :3].tolist() == [10, 200, 30]
