"""The expected image of a scene at 1280x720."""

import cv2
import numpy as np

from inputs import Inputs
from program import Program

WIDTH, HEIGHT = 1280, 720


def write_view(program: Program, chosen: Inputs) -> None:
    """The chosen pose, with a lens and a blank photograph of the benchmark's size."""
    folder = program.folder / "view"
    folder.mkdir(exist_ok=True)
    focal = chosen.sight.focal_at_1280
    lens = [focal, 0, WIDTH / 2, 0, focal, HEIGHT / 2, 0, 0, 1]
    pose = chosen.sight.camera.read_text().split()[9:]
    (folder / "view.txt").write_text(" ".join([*map(str, lens), *pose]))
    cv2.imwrite(str(folder / "view.png"), np.zeros((HEIGHT, WIDTH), np.uint8))


def write_expected_view(program: Program, chosen: Inputs) -> None:
    """The same with the scene's own image, as a blank photograph would contradict every cell."""
    write_view(program, chosen)
    program.run("render", chosen.sight.scene, "view", "-o", "expected.png", "--no-psnr")
    (program.folder / "expected.png").replace(program.folder / "view/view.png")


def report(program: Program, chosen: Inputs) -> None:
    write_view(program, chosen)
    print(f"render: {chosen.sight.name}, {WIDTH}x{HEIGHT}\n")
    print("| Backend | Runs on | ms | First run, ms | MiB |\n|---|---|---|---|---|")
    for backend in program.backends("render"):
        timing = program.time(
            backend, "render", chosen.sight.scene, "view", "-o", "image.npy", "--no-psnr"
        )
        print(
            f"| {backend} | {timing.device} | {timing.steady_ms:.3f} | {timing.first_ms:.1f} "
            f"| {timing.peak_mib:.0f} |"
        )
