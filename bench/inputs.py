"""What the benchmarks run on: real data where it is at hand, and else the demo town."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from program import Program

KITTI = "stereo/kitti"
MIDDLEBURY_2003 = "stereo/middlebury2003"
MIDDLEBURY_2006 = "stereo/middlebury2006"
MIDDLEBURY_2014 = "stereo/middeval3q"
PAIR_FOLDERS = (KITTI, MIDDLEBURY_2014, MIDDLEBURY_2006, MIDDLEBURY_2003)
TOWN, BSDS = "scenes/town", "bsds"
TEMPLE, BRIGHTON, KITCHEN = "views/temple", "views/brighton", "views/kitchen"
FOX = "views/fox"
POTS, CANTINA = "change/pots", "change/cantina"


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
class Sight:
    name: str
    scene: Path
    camera: Path
    focal_at_1280: float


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


PAIR_SETS = {
    "KITTI": (KITTI, kitti_pair),
    "Middlebury 2014": (MIDDLEBURY_2014, middlebury_2014_pair),
    "Middlebury 2006": (MIDDLEBURY_2006, middlebury_2006_pair),
    "Middlebury 2003": (MIDDLEBURY_2003, middlebury_2003_pair),
}


@dataclass(frozen=True)
class Inputs:
    program: Program
    data: Path | None
    good_fox: Path | None = None
    """A scene of FOX at the quality good, which takes too long to make with no GPU."""

    def real(self, folder: str) -> Path | None:
        return self.data / folder if self.data and (self.data / folder).is_dir() else None

    @cached_property
    def demo(self) -> Path:
        self.program.run("demo", "demo", "--no-view")
        return self.program.folder / "demo"

    @property
    def demo_pair(self) -> Pair:
        stereo = self.demo / "stereo"
        return Pair(stereo / "left.png", stereo / "right.png", stereo / "true-disparity.pfm", 128)

    @cached_property
    def real_pairs(self) -> dict[str, list[Pair]]:
        return {
            name: [read(each) for each in sorted(folder.iterdir()) if each.is_dir()]
            for name, (place, read) in PAIR_SETS.items()
            if (folder := self.real(place))
        }

    def pair(self, name: str) -> Pair | None:
        """The real one whose folder has that name."""
        pairs = (pair for each in self.real_pairs.values() for pair in each)
        return next((pair for pair in pairs if name in pair.left.parts[-3:]), None)

    @property
    def timed_pair(self) -> Pair:
        return self.pair("2015_000010") or self.demo_pair

    @property
    def pair_name(self) -> str:
        return "KITTI 2015 frame 10" if self.pair("2015_000010") else "the demo"

    @property
    def sight(self) -> Sight:
        if town := self.real(TOWN):
            return Sight("BOXM2 town", town / "model", town / "ref/cam0.txt", 3360)
        return Sight("the demo", self.demo / "scene", self.demo / "visit1/views/00.txt", 1500)

    @property
    def photographs(self) -> list[Path]:
        """Each may have human segmentations beside it, named NAME_gt*.png."""
        folder = self.real(BSDS)
        return sorted(folder.glob("*.jpg")) if folder else [self.demo_pair.left]
