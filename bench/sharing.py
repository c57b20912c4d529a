"""What a second rank and a work folder save, on a survey that needs tiles."""

import filecmp
import os
import subprocess
import time

from flight import fly
from inputs import Inputs
from program import Program, ProgramError

WORDS = ("reconstruct", "survey", "--backend", "cpu", "--threads", "1", "--max-memory", "150M")
MPIRUN = ("mpirun", "-n", "2", "--oversubscribe", "--bind-to", "none")
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def seconds(program: Program, scene: str, *launcher: str) -> float:
    start = time.monotonic()
    done = subprocess.run(
        [*launcher, str(program.path), *WORDS, "-o", scene],
        cwd=program.folder,
        env=os.environ | AS_ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode and "timeout" not in launcher:
        raise ProgramError(done.stderr.strip())
    return time.monotonic() - start


def report(program: Program, _chosen: Inputs) -> None:
    fly(program.folder / "survey", 8, 6, posed=True)
    alone = seconds(program, "alone.vlp")
    shared = seconds(program, "shared.vlp", *MPIRUN)
    seconds(program, "resumed.vlp", "timeout", "--signal=KILL", f"{alone / 2:.1f}")
    resumed = seconds(program, "resumed.vlp")
    print("reconstruct, 48 views in 150 MiB, one thread a rank\n")
    print("| Run | s | Share of the first | The same scene |\n|---|---|---|---|")
    for label, scene, taken in (
        ("One rank", "alone.vlp", alone),
        ("Two ranks", "shared.vlp", shared),
        ("Again, after a kill half way", "resumed.vlp", resumed),
    ):
        same = filecmp.cmp(program.folder / "alone.vlp", program.folder / scene, shallow=False)
        print(f"| {label} | {taken:.1f} | {taken / alone:.2f} | {'Yes' if same else 'No'} |")
