"""The examples of docs/python.md run, but for those that need a GPU or a display."""

import re
from pathlib import Path

import pytest

import voxloupe
from support import SOURCE, command


def test_the_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    command("demo", tmp_path, "--no-view", "--scale", 0.1)
    monkeypatch.chdir(tmp_path)
    manual = (SOURCE / "docs/python.md").read_text(encoding="utf-8")
    names: dict = {}
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        if "torch" not in example and "voxloupe.view(" not in example:
            exec(example, names)
    assert voxloupe.open("raised.json")[0].image.std() > 0.05
    assert voxloupe.open("ball.ply").vertices.max() == pytest.approx(2 * 2.6, abs=0.2)
