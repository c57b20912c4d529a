"""Scenes made from most of a set of views, judged by the views that were left out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import ground
from inputs import BRIGHTON, KITCHEN, TEMPLE, Inputs
from program import Program

TEMPLE_BOX = "--box=-0.032,-0.048,-0.102,0.088,0.132,-0.007"
BGR_SHARES = (0.114, 0.587, 0.299)
UNKNOWN_DEPTH = (0, 65535)
DRAFT = ("--quality", "draft")
METHODS = {"draft": DRAFT, "good": ("--quality", "good"), "bayes": ("--method", "bayes")}


@dataclass(frozen=True)
class Split:
    train: Path
    test: Path
    photographs: dict[str, Path]
    """Those left out, by name."""


def name_of(path: Path) -> str:
    return path.name.partition(".")[0]


def split(program: Program, source: Path, pattern: str, every: int, twin: str = "") -> Split:
    """Two folders of links. `twin` has the pose of a view that is left out, and is in neither."""
    photographs = {name_of(path): path for path in sorted(source.glob(pattern))}
    left_out = dict(list(photographs.items())[::every])
    train, test = (program.folder / f"{source.name}-{part}" for part in ("train", "test"))
    for folder, dropped in ((train, {*left_out, twin}), (test, photographs.keys() - left_out)):
        for path in source.rglob("*"):
            if path.is_file() and name_of(path) not in dropped:
                link = folder / path.relative_to(source)
                link.parent.mkdir(parents=True, exist_ok=True)
                link.unlink(missing_ok=True)
                link.symlink_to(path)
    return Split(train, test, left_out)


def render(program: Program, views: Path) -> Any:
    outputs = ("-o", "out/{name}.png", "--depth", "out/{name}.npy")
    unblocked = ("--visibility", "out/{name}.pfm", "--background", 0)
    return program.report("render", "scene.vlp", views, *outputs, *unblocked)["metrics"]


def read(path: Path) -> ground.Array:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))


def grey_psnr(program: Program, views: Split) -> float:
    """Of the last rendering, for comparison with BOXM2, which learns in grey."""
    errors = [
        (read(program.folder / f"out/{name}.png") / 255 - read(path) / 255) @ BGR_SHARES
        for name, path in views.photographs.items()
    ]
    return float(np.mean([-10 * np.log10(np.mean(error**2)) for error in errors]))


def compare_methods(program: Program, views: Split, *flags: str) -> None:
    print("| Method | Backend | Runs on | PSNR | Where covered | In grey | s | MiB |")
    print("|---" * 8 + "|")
    for method, choice in METHODS.items():
        for backend in program.backends("reconstruct"):
            # Learning takes hours without a GPU.
            if method == "good" and backend != "cuda":
                continue
            words = ("reconstruct", views.train, "-o", "scene.vlp", *choice, *flags)
            made = program.report(*words, "--backend", backend)
            seen = render(program, views.test)
            print(
                f"| {method} | {backend} | {made['device']} | {seen['psnr']:.2f} "
                f"| {seen['psnr_covered']:.2f} | {grey_psnr(program, views):.2f} "
                f"| {made['compute_ms'] / 1000:.2f} | {made['peak_bytes'] / 2**20:.0f} |"
            )


def psnr_at_own_exposure(image: ground.Array, photograph: ground.Array) -> float:
    scaled = image * photograph.mean(axis=0) / image.mean(axis=0)
    return float(-10 * np.log10(np.mean(((scaled - photograph) / 255) ** 2)))


def report_survey(program: Program, source: Path) -> None:
    views = split(program, source, "images/*", 6)
    survey = ground.read_survey(source / "sparse_txt")
    others = sorted(survey.poses.keys() - views.photographs)
    seen = np.array([ground.seen_twice(survey, name, others) for name in views.photographs])
    print("| Poses | PSNR where covered | At each view's own exposure | Covers |\n|" + "---|" * 4)
    for model in ("sparse_txt", "sparse_ecef_txt"):
        program.run("reconstruct", views.train / model, "-o", "scene.vlp", *DRAFT)
        psnr = render(program, views.test / model)["psnr_covered"]
        out = program.folder / "out"
        covered = np.array([read(out / f"{name}.pfm") < 0.5 for name in views.photographs])
        adjusted = [
            psnr_at_own_exposure(read(out / f"{name}.png")[mask], read(path)[mask])
            for (name, path), mask in zip(views.photographs.items(), covered, strict=True)
        ]
        print(f"| {model} | {psnr:.2f} | {np.mean(adjusted):.2f} | {covered[seen].mean():.1%} |")


def report_depth(program: Program, source: Path) -> None:
    views = split(program, source, "*.color.*", 6)
    program.run("reconstruct", views.train, "-o", "scene.vlp", "--cell-size", 0.02)
    render(program, views.test)
    measured = np.array([read(source / f"{name}.depth.png") for name in views.photographs])
    rendered = np.array([np.load(path) for path in sorted(program.folder.glob("out/frame*.npy"))])
    errors = np.abs(rendered - measured / 1000)[~np.isin(measured, UNKNOWN_DEPTH)]
    print(f"median error {100 * np.nanmedian(errors):.2f} cm", end=", ")
    print(f"covering {np.isfinite(errors).mean():.1%} of the measured pixels")


def split_temple(program: Program, source: Path) -> Split:
    return split(program, source, "*.png", 8, twin="templeR0030")


def report(program: Program, chosen: Inputs) -> None:
    if temple := chosen.real(TEMPLE):
        print("reconstruct: temple, every eighth view left out\n")
        compare_methods(program, split_temple(program, temple), TEMPLE_BOX)
    else:
        print("reconstruct: the demo town, every sixth view left out\n")
        compare_methods(program, split(program, chosen.demo / "visit1/views", "*.png", 6))
    if brighton := chosen.real(BRIGHTON):
        print("\nreconstruct: brighton, every sixth view left out\n")
        report_survey(program, brighton)
    if kitchen := chosen.real(KITCHEN):
        print("\nreconstruct: kitchen at 2 cm, every sixth frame left out\n")
        report_depth(program, kitchen)
