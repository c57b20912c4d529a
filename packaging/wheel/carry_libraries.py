"""Copies the shared libraries that a bare system lacks into a wheel's prefix.

auditwheel would leave out GLib, X11 and GL, and would put the wheel's Wayland and DRM before those
that the system's graphics driver was built for. Here there are two folders instead:

  lib/private   What Python's process loads. It is renamed, so as to meet no other package's copy.
  lib/fallback  What only the viewer needs. The system's own comes first.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ON_EVERY_SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+))\.so")
SYSTEM_FOLDERS = [f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}", "/usr/lib64", "/usr/lib"]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(binaries: list[Path]) -> dict[str, Path]:
    """All that they load, by the names that they ask for."""
    found = re.findall(r"^\t(\S+) => (/.*) \(0x", output("ldd", *binaries), re.MULTILINE)
    return {
        name: Path(path)
        for name, path in found
        if not ON_EVERY_SYSTEM.match(name) and not name.startswith("libvoxloupe")
    }


def copy_licences(libraries: list[Path], folder: Path) -> None:
    """From Debian's packages. Another system has no such files."""
    if not shutil.which("dpkg-query"):
        return
    patterns = [f"*/{library.resolve().name}" for library in libraries]
    listed = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, check=False)
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in set(re.findall(r"^([^:\s]+):", listed.stdout.decode(), re.MULTILINE)):
        if (terms := Path("/usr/share/doc", package, "copyright")).exists():
            shutil.copy(terms, folder / f"{package}.txt")


def link(binary: Path, folders: list[Path | str], renamed: dict[str, str]) -> None:
    """A Path is within the wheel."""
    search = [
        f"$ORIGIN/{os.path.relpath(at, binary.parent)}" if isinstance(at, Path) else at
        for at in folders
    ]
    needed = renamed.keys() & output("patchelf", "--print-needed", binary).split()
    if needed:
        words = (word for name in needed for word in ("--replace-needed", name, renamed[name]))
        output("patchelf", *words, binary)
    output("patchelf", "--set-rpath", ":".join(search), binary)


def carry(prefix: Path) -> None:
    lib, program = prefix / "lib", prefix / "bin/voxloupe"
    private, fallback = lib / "private", lib / "fallback"
    ours = [
        *prefix.glob("*.so"),
        *lib.glob("voxloupe/*.so"),
        lib / "voxloupe/voxloupe-worker",
        lib / "libvoxloupe.so.1",
    ]
    shared, viewers = libraries_of(ours), libraries_of([program])
    # SDL opens it by name.
    viewers["libEGL.so.1"] = viewers["libGL.so.1"].with_name("libEGL.so.1")
    renamed = {name: name.replace(".so", "-voxloupe.so", 1) for name in shared}
    private.mkdir()
    fallback.mkdir()
    for name, source in shared.items():
        copy = Path(shutil.copyfile(source, private / renamed[name]))
        output("patchelf", "--set-soname", copy.name, copy)
    for name in viewers.keys() - shared.keys():
        shutil.copyfile(viewers[name], fallback / name)
    for binary in [*ours, *private.iterdir()]:
        link(binary, [private, lib], renamed)
    for binary in [program, *fallback.iterdir()]:
        link(binary, [private, *SYSTEM_FOLDERS, fallback], renamed)
    copy_licences([*shared.values(), *viewers.values()], prefix / "share/doc/voxloupe/licences")


if __name__ == "__main__":
    carry(Path(sys.argv[1]))
