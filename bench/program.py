"""Runs the voxloupe program and reads its reports."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class ProgramError(Exception):
    """The program failed, or gave a wrong result."""


@dataclass(frozen=True)
class Timing:
    device: str
    steady_ms: float
    first_ms: float
    peak_mib: float


@dataclass(frozen=True)
class Program:
    path: Path
    folder: Path

    def run(self, *words: object) -> str:
        command = [str(word) for word in (self.path, *words)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise ProgramError(done.stderr.strip() or f"it ended with {done.returncode}")
        return done.stdout

    def report(self, *words: object) -> Any:
        return json.loads(self.run(*words, "--json"))

    def backends(self, operation: str) -> list[str]:
        """Those of the operation's backends that work on this machine."""
        listed = next(entry for entry in self.report("plugins") if entry["name"] == operation)
        return list(listed["available_backends"])

    def time(self, backend: str, *words: object) -> Timing:
        """The median of repeated runs, and a lone run, which also allocates and prepares."""
        first = self.report(*words, "--backend", backend)
        repeat = 101 if backend == "cuda" else 7
        steady = self.report(*words, "--backend", backend, "--repeat", repeat)
        mebibytes = first["peak_bytes"] / 2**20
        return Timing(steady["device"], steady["compute_ms"], first["compute_ms"], mebibytes)
