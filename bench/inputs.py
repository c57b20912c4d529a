"""What the benchmarks run on."""

from dataclasses import dataclass
from pathlib import Path

from program import Program


@dataclass(frozen=True)
class Inputs:
    pair_name: str
    left: Path
    right: Path
    true_disparity: Path
    scene_name: str
    scene: Path
    camera: Path
    focal_at_1280: float


def real(data: Path) -> Inputs:
    kitti = data / "stereo/kitti/2015_000010"
    town = data / "scenes/town"
    return Inputs(
        "KITTI 2015, frame 10",
        kitti / "image_2/000010_10.png",
        kitti / "image_3/000010_10.png",
        kitti / "disp_noc_0/000010_10.png",
        "BOXM2 town",
        town / "model",
        town / "ref/cam0.txt",
        3360,
    )


def demo(program: Program) -> Inputs:
    program.run("demo", "demo", "--no-view")
    folder = program.folder / "demo"
    return Inputs(
        "the demo's pair",
        folder / "stereo/left.png",
        folder / "stereo/right.png",
        folder / "stereo/true-disparity.pfm",
        "the demo's scene",
        folder / "scene",
        folder / "visit1/views/00.txt",
        1500,
    )
