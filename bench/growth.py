"""How the time and memory of whole commands grow with the size of a survey."""

import json
import os
import subprocess
import time
from typing import Any

import flight
from inputs import Inputs
from program import Program, ProgramError

HEAD = "| s | Processor s | MiB |\n|---|---|---|---|---|"


def measure(program: Program, *words: object) -> tuple[Any, str]:
    """The command's metrics, and what it took as the end of a table's row."""
    start = time.monotonic()
    command = [str(word) for word in (program.path, *words, "--json")]
    with subprocess.Popen(command, cwd=program.folder, stdout=subprocess.PIPE) as process:
        report = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise ProgramError(f"{words[0]} failed")
    clock, processors = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    costs = f"| {clock:.1f} | {processors:.1f} | {usage.ru_maxrss / 1024:.0f} |"
    return json.loads(report)["metrics"], costs


def report_poses(program: Program, _: Inputs) -> None:
    print(f"pose: a made-up flight\n\n| Views | Posed {HEAD}")
    for columns, rows in ((10, 20), (40, 50)):
        count = len(flight.fly(program.folder / f"bare-{rows}", columns, rows, posed=False))
        costs = measure(program, "pose", f"bare-{rows}", "-o", f"posed-{rows}.json")[1]
        posed = json.loads((program.folder / f"posed-{rows}.json").read_text())["frames"]
        print(f"| {count} | {len(posed)} {costs}", flush=True)


def report_tiles(program: Program, _: Inputs) -> None:
    print(f"reconstruct: a draft of a made-up flight in 200 MiB\n\n| Views | Tiles {HEAD}")
    for columns, rows in ((6, 6), (18, 20)):
        count = len(flight.fly(program.folder / f"flight-{rows}", columns, rows, posed=True))
        flags = "--quality", "draft", "--max-memory", "200M"
        metrics, costs = measure(program, "reconstruct", f"flight-{rows}", "-o", "s.vlp", *flags)
        print(f"| {count} | {metrics['tiles']} {costs}", flush=True)
