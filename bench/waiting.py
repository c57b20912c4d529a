"""How long the viewer keeps its user waiting: to reopen a session, and for a frame during work."""

import json
import statistics
import time
from pathlib import Path
from typing import Any

import numpy as np

from inputs import POTS, Inputs
from program import Program
from viewer import USUAL_WINDOW, drive

Node = dict[str, Any]
REOPENINGS = 5
LEARNING_SECONDS = 3
IDLE_SECONDS = 10
PHOTOGRAPH, VOLUME_SIDE, MESH_SIDE = (4000, 6000), 512, 1500


def step(number: int, operation: str, inputs: dict[str, Any], **members: Any) -> Node:
    """An input is a file's number, or a step's with the key of its output."""
    links = {
        key: {"node": link} if isinstance(link, int) else {"node": link[0], "output": link[1]}
        for key, link in inputs.items()
    }
    return {"id": number, "operation": operation, "inputs": links, **members}


def write_session(program: Program, name: str, nodes: list[Node], **members: Any) -> str:
    (program.folder / name).write_text(
        json.dumps({"voxloupe_session": 1, "nodes": nodes, **members})
    )
    return name


def visits(chosen: Inputs) -> list[Node]:
    if pots := chosen.real(POTS):
        files = [{"file": str(pots), "only": f"{visit}*"} for visit in ("before", "after")]
    else:
        files = [{"file": str(chosen.demo / f"visit{visit}/views")} for visit in (1, 2)]
    return [{"id": number, **file} for number, file in enumerate(files, 1)]


def changes(chosen: Inputs) -> list[Node]:
    """The steps of Find what changed, from photographs that are taken as bare."""
    draft = {"quality": "draft"}
    before, after, scene = (3, "views"), (5, "views"), (4, "scene")
    return [
        *visits(chosen),
        step(3, "pose", {"photos": 1}, visit="before"),
        step(4, "reconstruct", {"views": before}, parameters=draft, visit="before"),
        step(5, "pose", {"photos": 2, "from": scene}, visit="after"),
        step(6, "reconstruct", {"views": after}, parameters=draft, visit="after"),
        step(
            7,
            "change",
            {"scene": scene, "views": after, "later": (6, "scene")},
            wanted=["mask", "expected", "objects"],
        ),
    ]


def write_review(program: Program, chosen: Inputs) -> str:
    outputs = [(3, "views"), (4, "scene"), (5, "views"), (6, "scene")]
    outputs += [(7, key) for key in ("probability", "mask", "expected", "objects")]
    layers: list[Node] = [{"node": 1}, {"node": 2}]
    layers += [{"node": node, "output": key} for node, key in outputs]
    viewer = {"layers": layers, "selected": layers[-1]}
    return write_session(program, "review.json", changes(chosen), viewer=viewer)


def time_screenshot(program: Program, session: str) -> float:
    start = time.perf_counter()
    program.run(session, "--screenshot", "reopened.png")
    return time.perf_counter() - start


def report_reopening(program: Program, chosen: Inputs) -> None:
    session = write_review(program, chosen)
    first = time_screenshot(program, session)
    later = statistics.median(time_screenshot(program, session) for _ in range(REOPENINGS))
    kept = sum(path.stat().st_size for path in (program.folder / "review.results").iterdir())
    name = "pots" if chosen.real(POTS) else "the demo town"
    print(f"The changes of {name}, from the command to a saved picture of their boxes in 3D:\n")
    print(f"Computed: {first:.1f} s\nReopened: {later:.2f} s, from {kept / 2**20:.0f} MiB")


def write_mesh(path: Path) -> None:
    x, y = np.mgrid[:MESH_SIDE, :MESH_SIDE].reshape(2, -1)
    points = np.stack([x, y, 30 * np.sin(x / 50) * np.cos(y / 70)], axis=1).astype("<f4")
    corner = np.flatnonzero((x < MESH_SIDE - 1) & (y < MESH_SIDE - 1))
    offsets = np.array([[0, MESH_SIDE, 1], [1, MESH_SIDE, MESH_SIDE + 1]])
    faces = np.zeros(2 * len(corner), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, (corner[:, None, None] + offsets).reshape(-1, 3)
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + points.tobytes() + faces.tobytes())


def large_files(folder: Path) -> dict[str, str]:
    random = np.random.default_rng(1)
    header = f"P6 {PHOTOGRAPH[1]} {PHOTOGRAPH[0]} 255\n".encode()
    (folder / "large.ppm").write_bytes(header + random.bytes(3 * PHOTOGRAPH[0] * PHOTOGRAPH[1]))
    volume = np.zeros((VOLUME_SIDE,) * 3, np.uint8)
    volume[100:200, 150:300, 200:260] = 1
    np.save(folder / "large.npy", volume)
    write_mesh(folder / "large.ply")
    return {"A photograph of 24 megapixels": "large.ppm", "4.5 million triangles": "large.ply"}


def workloads(program: Program, chosen: Inputs) -> dict[str, str]:
    pair = chosen.timed_pair
    sides = {"left": 1, "right": 2}
    good = step(3, "reconstruct", {"views": 1}, parameters={"quality": "good"})
    sessions: dict[str, list[Node]] = {
        "Two visits, from photographs to changes": changes(chosen),
        "A scene that learns": [visits(chosen)[0], good],
        "Other operations, beside a scene": [
            visits(chosen)[0],
            step(2, "reconstruct", {"views": 1}, parameters={"quality": "draft"}),
            step(3, "surface", {"scene": (2, "scene")}),
            step(4, "depth", {"views": 1}),
            step(5, "render", {"scene": (2, "scene"), "views": 1}),
        ],
        f"Operations on {chosen.pair_name}": [
            {"id": 1, "file": str(pair.left)},
            {"id": 2, "file": str(pair.right)},
            step(3, "stereo", sides),
            step(4, "gaze-cut", sides),
            step(5, "superpixels", {"image": 1}),
        ],
        "Distances in a volume of 512³": [
            {"id": 1, "file": "large.npy"},
            step(2, "edt", {"input": 1}),
        ],
    }
    written = {
        name: write_session(program, f"frames-{number}.json", nodes, viewer=showing(nodes))
        for number, (name, nodes) in enumerate(sessions.items())
    }
    return written | large_files(program.folder)


def showing(nodes: list[Node]) -> Node:
    """The first scene is selected, so that it is orbited while the later steps run."""
    scenes = [node["id"] for node in nodes if node.get("operation") == "reconstruct"]
    layers = [{"node": number, "output": "scene"} for number in scenes]
    return {"layers": [{"node": 1}, *layers], "selected": layers[0]} if layers else {}


def report_frames(program: Program, chosen: Inputs) -> None:
    timer = Program(program.path.with_name("time-frames"), program.folder)
    print("The viewer's frames during work, in ms\n")
    print("| | Frames | 95% | Longest | During |\n" + "|---" * 5 + "|")
    for name, path in workloads(program, chosen).items():
        found = json.loads(timer.run(LEARNING_SECONDS, path))
        during, longest = max(found["longest_ms"].items(), key=lambda entry: entry[1])
        print(f"| {name} | {found['frames']} | {found['slow_ms']:.1f} | {longest:.1f} | {during} |")
    idle = drive(program, USUAL_WINDOW, IDLE_SECONDS, "idle", "frames-0.json")
    print(f"\nAt rest for {IDLE_SECONDS} s with the two visits: {idle['core_share']:.2%} of a core")
