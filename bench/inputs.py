"""What the benchmarks run on."""

from dataclasses import dataclass
from pathlib import Path

from program import Program


@dataclass(frozen=True)
class Pair:
    left: Path
    right: Path
    truth: Path
    levels: int
    """What SGBM is told to search."""
    scoring: tuple[object, ...] = ()
    """Flags for `compare`."""


@dataclass(frozen=True)
class Inputs:
    pair_name: str
    timed_pair: Pair
    pair_sets: dict[str, list[Pair]]
    scene_name: str
    scene: Path
    camera: Path
    focal_at_1280: float
    photographs: list[Path]
    """Each may have human segmentations beside it, named NAME_gt*.png."""
    view_sets: Path | None = None
    """The folder that holds temple, brighton and kitchen."""


def kitti_pair(folder: Path) -> Pair:
    left, right = sorted(folder.glob("image_?/*.png"))
    return Pair(left, right, next(folder.glob("disp_noc*/*.png")), 128)


def middlebury_2003_pair(folder: Path) -> Pair:
    scale, greatest = (folder / "info.txt").read_text().split()
    scoring = ("--truth-scale", scale, "--mask", folder / "nonocc.png")
    truth = folder / "groundtruth.png"
    return Pair(folder / "imL.png", folder / "imR.png", truth, int(greatest) + 1, scoring)


def middlebury_2006_pair(folder: Path) -> Pair:
    scoring = ("--truth-scale", 3)
    return Pair(folder / "view1.png", folder / "view5.png", folder / "disp1.png", 80, scoring)


def middlebury_2014_pair(folder: Path) -> Pair:
    lines = (folder / "calib.txt").read_text().splitlines()
    levels = next(int(line.partition("=")[2]) for line in lines if "ndisp" in line)
    scoring = ("--mask", folder / "mask0nocc.png")
    return Pair(folder / "im0.png", folder / "im1.png", folder / "disp0GT.pfm", levels, scoring)


def real(data: Path) -> Inputs:
    readers = {
        "KITTI": ("kitti", kitti_pair),
        "Middlebury 2014": ("middeval3q", middlebury_2014_pair),
        "Middlebury 2006": ("middlebury2006", middlebury_2006_pair),
        "Middlebury 2003": ("middlebury2003", middlebury_2003_pair),
    }
    sets = {
        name: [read(folder) for folder in sorted((data / "stereo" / place).iterdir())]
        for name, (place, read) in readers.items()
    }
    timed = kitti_pair(data / "stereo/kitti/2015_000010")
    town = data / "scenes/town"
    camera = town / "ref/cam0.txt"
    photographs = sorted(data.glob("bsds/*.jpg"))
    scene = ("BOXM2 town", town / "model", camera, 3360)
    return Inputs("KITTI 2015 frame 10", timed, sets, *scene, photographs, data / "views")


def demo(program: Program) -> Inputs:
    program.run("demo", "demo", "--no-view")
    folder = program.folder / "demo"
    stereo = folder / "stereo"
    pair = Pair(stereo / "left.png", stereo / "right.png", stereo / "true-disparity.pfm", 128)
    camera = folder / "visit1/views/00.txt"
    return Inputs(
        "the demo", pair, {"Demo": [pair]}, "the demo", folder / "scene", camera, 1500, [pair.left]
    )
