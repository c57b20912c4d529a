"""What `change` finds between two visits, what it marks where nothing changed, and its speed."""

import json
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import flow_change
from inputs import BRIGHTON, CANTINA, POTS, TEMPLE, Inputs
from program import Program
from reconstruct import TEMPLE_BOX, read, render, split, split_temple
from render import HEIGHT, WIDTH, write_expected_view
from viewer import USUAL_WINDOW, drive

LATER = ("--later", "later.vlp")
VARIANTS = {
    "default": LATER,
    "default, with no later scene": ("--no-later",),
    "default, from the scene alone": ("--no-photographs", "--no-later"),
    "boxm2": ("--model", "boxm2"),
    "boxm2, window 3": ("--model", "boxm2", "--window", "3"),
}


@dataclass(frozen=True)
class Visits:
    name: str
    earlier: tuple[object, ...]
    later: tuple[object, ...]
    """The words that name each set of views."""
    earlier_photographs: list[Path]
    later_photographs: list[Path]
    masks: Path
    truth: list[tuple[str, list[float]]]
    """Each change's kind and centre."""


def pots(folder: Path) -> Visits:
    listed = json.loads((folder / "changes.json").read_text())
    before, after = (sorted(folder.glob(f"images/{word}*")) for word in ("before", "after"))
    sets = ((folder, "--only", "before*"), (folder, "--only", "after*"))
    truth = [("added", change["centre_xyz"]) for change in listed]
    return Visits("pots", *sets, before, after, folder / "masks", truth)


def town(demo: Path) -> Visits:
    first, second = demo / "visit1", demo / "visit2"
    listed = json.loads((second / "changes.json").read_text())
    before, after = (sorted(visit.glob("views/*.png")) for visit in (first, second))
    sets = ((first / "views",), (second / "views",))
    truth = [(change["kind"], change["centre"]) for change in listed]
    return Visits("the demo town", *sets, before, after, second / "change", truth)


def score_masks(program: Program, visits: Visits) -> str:
    scores = program.report("compare", "found", visits.masks)["metrics"]
    shutil.rmtree(program.folder / "found")
    return " | ".join(f"{scores[key]:.3f}" for key in ("precision", "recall", "f1", "best_f1"))


def score_objects(found: list[Any], visits: Visits) -> str:
    """A change is found if its centre lies in a box, and a box that holds none is false."""
    boxes = np.array([entry["box"] for entry in found]).reshape(-1, 1, 6)
    centres = np.array([centre for _, centre in visits.truth])
    holds = np.asarray(((boxes[..., :3] <= centres) & (centres <= boxes[..., 3:])).all(axis=2))
    same = np.array([[entry["kind"] == kind for kind, _ in visits.truth] for entry in found], bool)
    right = holds & same.reshape(holds.shape)
    return f"{holds.any(axis=0).sum()} | {right.any(axis=0).sum()} | {(~holds.any(axis=1)).sum()}"


def report_peer(program: Program, visits: Visits) -> None:
    earlier = [np.asarray(cv2.imread(str(path))) for path in visits.earlier_photographs]
    later = {path.stem: np.asarray(cv2.imread(str(path))) for path in visits.later_photographs}
    start = time.perf_counter()
    found = {name: flow_change.probability(photo, earlier) for name, photo in later.items()}
    seconds = time.perf_counter() - start
    (program.folder / "found").mkdir()
    for name, probability in found.items():
        np.save(program.folder / "found" / name, probability)
    print(f"| OpenCV's optical flow | {score_masks(program, visits)} | | | | {seconds:.2f} |")


def report_visits(program: Program, visits: Visits) -> None:
    print(f"change: {visits.name}, with {len(visits.truth)} changes\n")
    print("| Model | Precision | Recall | F1 | Best F1 | Found | Right kind | False | s |")
    print("|---" * 9 + "|")
    program.run("reconstruct", *visits.earlier, "-o", "scene.vlp")
    program.run("reconstruct", *visits.later, "-o", "later.vlp", "--quality", "draft")
    words = ("change", "scene.vlp", *visits.later, "-o", "found/{name}.npy", "--objects", "o.json")
    elsewhere = {f"default on {name}": (*LATER, "--backend", name) for name in others(program)}
    variants = {**VARIANTS, **elsewhere}
    for name, flags in variants.items():
        seconds = program.report(*words, *flags)["compute_ms"] / 1000
        objects = score_objects(json.loads((program.folder / "o.json").read_text()), visits)
        print(f"| {name} | {score_masks(program, visits)} | {objects} | {seconds:.2f} |")
    report_peer(program, visits)
    print()


def report_threshold(program: Program, visits: Visits) -> None:
    """Drags the viewer's slider, after the one comparison that opening the files makes."""
    found = drive(program, USUAL_WINDOW, 30, "change:threshold", "scene.vlp", *visits.later)
    print(
        f"change: a new threshold in the viewer on {visits.name} takes {found['median_ms']:.0f} ms,"
        f" of which computing {found['compute_ms']:.0f}; 95% take up to {found['slow_ms']:.0f}\n"
    )


def others(program: Program) -> list[str]:
    """The backends besides the one that is chosen by itself."""
    working = program.backends("change")
    return [name for name in working if name != ("cuda" if "cuda" in working else "cpu")]


def report_unchanged(program: Program, name: str, train: Path, test: Path, *flags: str) -> None:
    program.run("reconstruct", train, "-o", "scene.vlp", *flags)
    shutil.rmtree(program.folder / "out", ignore_errors=True)
    render(program, test)
    outputs = ("-o", "out/{name}.change.npy", "--objects", "o.json")
    metrics = program.report("change", "scene.vlp", test, *outputs)["metrics"]
    unblocked = sorted(program.folder.glob("out/*.pfm"))
    modelled = np.array([read(path) < 0.5 for path in unblocked])
    unknown = np.isnan([np.load(path.with_suffix(".change.npy")) for path in unblocked])
    shares = f"{metrics['marked']:.3%} | {unknown[modelled].mean():.2%}"
    print(f"| {name} | {shares} | {metrics['objects']:.0f} |")


def report_left_out(program: Program, chosen: Inputs) -> None:
    print("change: views that were left out, in which nothing has changed\n")
    print("| Set | Marked | Modelled surface unknown | Objects |\n|---|---|---|---|")
    if folder := chosen.real(TEMPLE):
        temple = split_temple(program, folder)
        report_unchanged(program, "temple", temple.train, temple.test, TEMPLE_BOX)
    if folder := chosen.real(BRIGHTON):
        park = split(program, folder, "images/*", 6)
        report_unchanged(program, "brighton", park.train / "sparse_txt", park.test / "sparse_txt")
    print()


def report_relit(program: Program, chosen: Inputs) -> None:
    print("change: the first visit under its two lights, in which nothing has changed\n")
    print("| Set | Marked | Objects |\n|---|---|---|")
    for name in (POTS, CANTINA, "change/lounge", "change/printing"):
        if not (folder := chosen.real(name)):
            continue
        visits = [program.folder / f"{folder.name}-{light}" for light in "ab"]
        for visit, light in zip(visits, "ab", strict=True):
            visit.mkdir()
            for path in folder.glob(f"*/before_{light}_*.jpg"):
                (visit / path.name).symlink_to(path)
        found = program.report("change", *visits, "--objects", "o.json")["metrics"]
        print(f"| {folder.name} | {found['marked']:.3%} | {found['objects']:.0f} |")
    print()


def report_speed(program: Program, chosen: Inputs) -> None:
    write_expected_view(program, chosen)
    words = ("change", chosen.sight.scene, "view", "-o", "p.npy", "--model", "boxm2")
    print(f"change --model boxm2: {chosen.sight.name}, {WIDTH}x{HEIGHT}, ms\n")
    print("| Backend | Runs on | With ray belief | Without | Window 3 |\n|---|---|---|---|---|")
    for backend in program.backends("change"):
        choices = ((), ("--no-ray-belief",), ("--window", "3"))
        timings = [program.time(backend, *words, *flags) for flags in choices]
        cells = " | ".join(f"{timing.steady_ms:.3f}" for timing in timings)
        print(f"| {backend} | {timings[0].device} | {cells} |")


def report_unlabelled(program: Program, folder: Path) -> None:
    program.run("reconstruct", folder, "--only", "before*", "-o", "scene.vlp")
    outputs = ("-o", "unlabelled/{name}.npy", "--objects", "o.json")
    found = program.report("change", "scene.vlp", folder, "--only", "after*", *outputs)["metrics"]
    print(f"change: {folder.name}, which has no masks: {found['objects']:.0f} objects\n")


def report(program: Program, chosen: Inputs) -> None:
    report_visits(program, demo := town(chosen.demo))
    report_threshold(program, demo)
    if folder := chosen.real(POTS):
        report_visits(program, pots(folder))
    if folder := chosen.real(CANTINA):
        report_unlabelled(program, folder)
    if chosen.real(TEMPLE) or chosen.real(BRIGHTON):
        report_left_out(program, chosen)
    if chosen.real(POTS):
        report_relit(program, chosen)
    report_speed(program, chosen)
