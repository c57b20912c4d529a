"""The viewer as a process of its own, which is shown arrays through files that it watches."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from voxloupe import _abi, _context, _core
from voxloupe._arrays import as_picture, to_numpy
from voxloupe._context import AnyPath
from voxloupe._stored import Stored, existing_path
from voxloupe._values import note_of, save
from voxloupe._views import Views

_EXTENSIONS = {
    _abi.VIEWS: ".json",
    _abi.SCENE: ".vlp",
    _abi.POINTS: ".ply",
    _abi.MESH: ".ply",
    _abi.TABLE: ".json",
}

# The window may outlive the script, so a shell waits for it and then removes its files.
_RUN_AND_REMOVE = 'trap : HUP TERM; "$@"; status=$?; rm -rf -- "$0"; exit $status'


def _command(*words: AnyPath) -> list[AnyPath]:
    return [_context.PACKAGE / "bin/voxloupe", "view", *words]


def _environment() -> dict[str, str]:
    plugins = os.fsdecode(_context.plugin_path())
    return {"VOXLOUPE_PYTHON": sys.executable, **os.environ, "VOXLOUPE_PLUGIN_PATH": plugins}


def _likely_kind(array: Any) -> str | None:
    """Of an array that says nothing itself. None leaves it to the rule for files."""
    if note_of(array)[0]:
        return None
    if array.dtype.kind in "iu" and array.itemsize >= 4:
        return "labels"
    return "image" if array.ndim > 2 and as_picture(array).shape[2:] == (3,) else None


def _write(
    folder: Path,
    name: str,
    data: Any,
    kind: str | None = None,
    spacing: Sequence[float] | None = None,
) -> Path:
    """A path is shown as it is."""
    if isinstance(data, str | os.PathLike):
        return Path(os.fsdecode(existing_path(data))).absolute()
    if not name or name.startswith(".") or "/" in name or not name.isprintable():
        raise _core.UsageError(f"a layer's name has no slash and no leading dot, unlike {name!r}")
    if isinstance(data, Views) and not any(data.cameras):
        for one in data:
            save(folder / name / f"{one.name.replace('/', '-')}.tif", one.image, "image")
        return folder / name
    if isinstance(data, Stored):
        extension = _EXTENSIONS.get(data._KIND, "")
        if data._KIND == _abi.MESH and getattr(data, "texture", None) is not None:
            extension = ".glb"
    else:
        data = data if isinstance(data, np.ndarray) else to_numpy(data)
        kind, extension = kind or _likely_kind(data), ".nrrd"
    save(folder / f"{name}{extension}", data, kind, spacing=spacing)
    return folder / f"{name}{extension}"


class Viewer:
    """An open window, from `voxloupe.view`. `viewer[name] = data` adds or replaces a layer.

    It stays open when the script ends, but closes at the end of a `with`.
    """

    def __init__(self, layers: Mapping[str, Any]) -> None:
        if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
            raise _core.Error("there is no display; voxloupe.screenshot needs none")
        self._folder = Path(tempfile.mkdtemp(prefix="voxloupe-"))
        self._styles: dict[str, tuple[str | None, Sequence[float] | None]] = {}
        try:
            self._paths = {name: _write(self._folder, name, data) for name, data in layers.items()}
            command = _command("--stdin", *self._paths.values())
            # In a session of its own, so that Ctrl-C stops the script and leaves the window.
            self._process = subprocess.Popen(
                ["sh", "-c", _RUN_AND_REMOVE, self._folder, *command],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                env=_environment(),
                start_new_session=True,
            )
        except BaseException:
            shutil.rmtree(self._folder)
            raise

    def show(
        self,
        name: str,
        data: Any,
        kind: str | None = None,
        *,
        spacing: Sequence[float] | None = None,
    ) -> None:
        """Adds or replaces a layer, whose steps then run again. A closed window ignores it.

        kind, spacing: as in `voxloupe.save`. A layer keeps them for its later arrays.
        """
        earlier_kind, earlier_spacing = self._styles.get(name, (None, None))
        style = kind or earlier_kind, earlier_spacing if spacing is None else spacing
        if not self.is_open:
            return
        try:
            path = _write(self._folder, name, data, *style)
            self._styles[name] = style
            if path != self._paths.get(name) and self._process.stdin:
                self._paths[name] = path
                self._process.stdin.write(os.fsencode(path) + b"\n")
        except (BrokenPipeError, _core.Error) as error:
            # The window may have closed meanwhile, and taken the folder with it.
            if isinstance(error, _core.UsageError) or not self._has_ended_within(1):
                raise
        if not self.is_open:
            shutil.rmtree(self._folder, ignore_errors=True)

    def __setitem__(self, name: str, data: Any) -> None:
        self.show(name, data)

    def _has_ended_within(self, seconds: float | None) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return not self.is_open

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def wait(self) -> None:
        """Returns when the user closes the window."""
        self._has_ended_within(None)

    def close(self) -> None:
        """Closes the window, and asks nothing about unsaved work."""
        # A viewer that the shell has yet to start misses the signal.
        while self.is_open:
            os.killpg(self._process.pid, signal.SIGTERM)
            self._has_ended_within(1)
        if self._process.stdin:
            self._process.stdin.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _named(unnamed: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
    layers: dict[str, Any] = {}
    for number, data in enumerate(unnamed, 1):
        kinds = data._KIND if isinstance(data, Stored) else note_of(data)[0]
        name = next(iter(_abi.kind_names(kinds)), "array")
        layers[f"{name} {number}" if name in layers or name in named else name] = data
    return {**layers, **named}


def view(*unnamed: Any, **named: Any) -> Viewer:
    """Opens the viewer on arrays, objects and paths, and returns at once. Keywords name layers."""
    return Viewer(_named(unnamed, named))


def screenshot(path: AnyPath, /, *unnamed: Any, **named: Any) -> None:
    """Saves the window that `view` would open as a picture. It needs no display."""
    with tempfile.TemporaryDirectory(prefix="voxloupe-") as folder:
        paths = [_write(Path(folder), *layer) for layer in _named(unnamed, named).items()]
        command = _command(*paths, "--screenshot", os.path.abspath(path))
        done = subprocess.run(command, env=_environment(), capture_output=True, check=False)
    if done.returncode:
        raise _core.Error(os.fsdecode(done.stderr).strip())
