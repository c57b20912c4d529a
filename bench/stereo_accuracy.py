"""The errors of each stereo preset, which must find the range, beside SGBM's, which is told it."""

from statistics import mean
from typing import Any

import numpy as np

import sgbm
from inputs import Inputs, Pair
from program import Program
from stereo_speed import match_words

PRESETS = ("default", "fast", "paper")


def score(program: Program, pair: Pair, *flags: object) -> Any:
    words = ("compare", "found.npy", pair.truth, "--fill-holes", *pair.scoring, *flags)
    return program.report(*words)["metrics"]


def score_preset(program: Program, pair: Pair, preset: str) -> Any:
    outputs = ("-o", "found.npy", "--confidence", "sure.npy")
    program.run("stereo", pair.left, pair.right, *outputs, "--preset", preset)
    return score(program, pair, "--confidence", "sure.npy")


def score_peer(program: Program, pair: Pair) -> Any:
    np.save(program.folder / "found.npy", sgbm.disparity(pair.left, pair.right, pair.levels))
    return score(program, pair)


def report_paper(program: Program, pairs: list[Pair]) -> None:
    """The table of the AD-Census paper: three masks of each pair, with the range given."""
    figures = []
    for pair in pairs:
        words = match_words(pair.left, pair.right, pair.levels)
        program.run(*words, "-o", "found.npy", "--preset", "paper")
        masks = (pair.left.with_name(f"{name}.png") for name in ("nonocc", "all", "disc"))
        figures += [score(program, pair, "--mask", mask)["bad_1"] for mask in masks]
    print(f"paper, mean of {len(figures)} figures at 1 px on Middlebury 2003: {mean(figures):.2f}")


def report(program: Program, chosen: Inputs) -> None:
    print(f"| Bad-2 (bad-0.5), % | {' | '.join(PRESETS)} | SGBM | default's AUC (optimal) |")
    print("|---" * (len(PRESETS) + 3) + "|")
    for name, pairs in (chosen.real_pairs or {"Demo": [chosen.demo_pair]}).items():
        columns = [[score_preset(program, pair, preset) for pair in pairs] for preset in PRESETS]
        columns.append([score_peer(program, pair) for pair in pairs])
        shown = [(column, "bad_2", "bad_0.5") for column in columns]
        shown.append((columns[0], "auc", "optimal_auc"))
        cells = [
            f"{mean(row[first] for row in column):.2f} ({mean(row[second] for row in column):.2f})"
            for column, first, second in shown
        ]
        print(f"| {name}, {len(pairs)} | {' | '.join(cells)} |")
    print()
    if "Middlebury 2003" in chosen.real_pairs:
        report_paper(program, chosen.real_pairs["Middlebury 2003"])
