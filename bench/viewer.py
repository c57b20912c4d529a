"""How soon the viewer answers the mouse, what it takes at rest, and whether its memory grows."""

import json
from typing import Any

from inputs import FOX, TEMPLE, Inputs
from program import Program
from reconstruct import TEMPLE_BOX

USUAL_WINDOW = (1440, 900)
FULL_HD_CANVAS = (2500, 1154)
"""The window whose canvas, without the panels, is 1920x1080."""
IDLE_SECONDS = 10
RECOMPUTATIONS = 1000


def drive(program: Program, window: tuple[int, int], *words: object) -> Any:
    driver = Program(program.path.with_name("drive-viewer"), program.folder)
    return json.loads(driver.run(*window, *words))


def print_row(name: str, found: Any) -> None:
    times = " | ".join(f"{found[key]:.2f}" for key in ("median_ms", "slow_ms", "compute_ms"))
    print(f"| {name} | {times} | {found['fewest_rays'] or ''} | {found['transfer']} |")


def print_heading() -> None:
    print("viewer: ms from a movement of the mouse to the finished frame\n")
    print("| | Median | 95% | Of which computing | Fewest rays | Transfer |\n" + "|---" * 6 + "|")


def report_orbit(program: Program, chosen: Inputs) -> None:
    scene, fox = chosen.good_fox, chosen.real(FOX)
    if not scene and fox and "cuda" in program.backends("reconstruct"):
        scene = program.folder / "fox.vlp"
        program.run("reconstruct", fox, "-o", scene, "--quality", "good")
    if not scene:
        print("Skipped: it needs --good-fox, or a GPU and the photographs.")
        return
    print_heading()
    found = drive(program, FULL_HD_CANVAS, 300, "orbit", scene)
    print_row("Orbiting a good scene of fox at 1920x1080", found)
    print(f"\nRays in the median frame: {found['usual_rays']:.0f}")
    print(f"Processor time for a frame: {found['processor_ms']:.1f} ms")


def report(program: Program, chosen: Inputs) -> None:
    print_heading()
    town = [chosen.demo / name for name in ("scene", "visit1/views", "visit2/views")]
    print_row("Orbiting the demo town", drive(program, USUAL_WINDOW, 300, "orbit", *town))
    if temple := chosen.real(TEMPLE):
        program.run("reconstruct", temple, "-o", "temple.vlp", TEMPLE_BOX)
        found = drive(program, FULL_HD_CANVAS, 300, "orbit", "temple.vlp")
        print_row("Orbiting the temple at 1920x1080", found)
    pair = (chosen.timed_pair.left, chosen.timed_pair.right)
    found = drive(program, USUAL_WINDOW, RECOMPUTATIONS, "stereo:jump-penalty", *pair)
    print_row(f"A slider of stereo on {chosen.pair_name}", found)
    memory = f"{found['first_mib']:.1f} to {found['last_mib']:.1f} MiB"
    print(f"\nResident memory over those {RECOMPUTATIONS} recomputations: {memory}")
    idle = drive(program, USUAL_WINDOW, IDLE_SECONDS, "idle", *town)
    print(f"At rest for {IDLE_SECONDS} s: {idle['core_share']:.2%} of a core\n")
