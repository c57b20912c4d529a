"""A run's progress as one line that rewrites itself, in a terminal or a notebook."""

import time
from typing import Self, TextIO

_QUIET_S = 0.5


class ProgressLine:
    """A short run shows nothing, and the line is gone at the end."""

    def __init__(self, name: str, stream: TextIO) -> None:
        self._name, self._stream = name, stream
        self._start, self._text = time.monotonic(), ""

    def show(self, fraction: float, stage: str) -> None:
        elapsed = time.monotonic() - self._start
        text = f"{self._name}: {fraction:4.0%} {elapsed:4.0f} s  {stage}"
        if elapsed >= _QUIET_S and text != self._text:
            self._write(text.ljust(len(self._text)))
            self._text = text

    def _write(self, text: str) -> None:
        print(f"\r{text}", end="", file=self._stream, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._text:
            self._write(" " * len(self._text) + "\r")
