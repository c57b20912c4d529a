"""Runs one Python plugin for the host. It takes the plugin's path and the memory limit.

The user's own interpreter runs this, and may have another Voxloupe or none. The worker must be the
host's build, so the package comes from beside this file.
"""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
PREFIX = Path(__file__).resolve().parents[2]
PACKAGE_FOLDERS = ("lib/voxloupe/python/voxloupe", "python/voxloupe", ".")
"""In an installation, a build tree and a wheel."""


def import_package() -> None:
    if sys.version_info < OLDEST_PYTHON:
        raise ImportError("plugins need Python {}.{} or later".format(*OLDEST_PYTHON))
    files = (PREFIX / folder / "__init__.py" for folder in PACKAGE_FOLDERS)
    specs = (importlib.util.spec_from_file_location("voxloupe", f) for f in files if f.exists())
    spec = next(specs, None)
    if not spec or not spec.loader:
        raise ImportError("this Voxloupe was built without its Python package")
    sys.modules["voxloupe"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["voxloupe"])


def main() -> None:
    library = ctypes.CDLL(str(PREFIX / "lib/libvoxloupe.so.1"))
    library.voxloupe_worker_prepare.restype = ctypes.c_bool
    if len(sys.argv) != 3 or not library.voxloupe_worker_prepare():
        sys.exit("voxloupe starts this program itself, to run a plugin in it.")
    path, memory_limit = Path(sys.argv[1]), int(sys.argv[2])
    sys.argv = [str(path)]
    # A plugin that calls an operation would otherwise start a worker for itself, without end.
    os.environ.pop("VOXLOUPE_PLUGIN_PATH", None)
    sys.path = [entry for entry in sys.path if Path(entry).resolve() != PREFIX / "lib/voxloupe"]
    try:
        import_package()
        from voxloupe.plugin.worker import serve
    except ImportError as error:
        problem = f"{sys.executable}: {error}; VOXLOUPE_PYTHON names another interpreter"
        library.voxloupe_worker_serve(None, os.fsencode(problem), ctypes.c_size_t(0))
    else:
        serve(library, path, memory_limit)


if __name__ == "__main__":
    main()
