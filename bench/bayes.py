"""One Bayesian update of a scene at 1280x720."""

from statistics import median

from inputs import Inputs
from program import Program
from render import HEIGHT, WIDTH, write_expected_view

RUNS = 5


def report(program: Program, chosen: Inputs) -> None:
    write_expected_view(program, chosen)
    words = (
        "reconstruct",
        "view",
        "--from",
        chosen.sight.scene,
        "--method",
        "bayes",
        "-o",
        "next.vlp",
    )
    print(f"bayes: {chosen.sight.name}, {WIDTH}x{HEIGHT}\n")
    print("| Backend | Runs on | Update, ms | Whole operation, ms | MiB |\n|---|---|---|---|---|")
    for backend in program.backends("reconstruct"):
        runs = [program.report(*words, "--backend", backend, "--repeat", 3) for _ in range(RUNS)]
        update_ms = median(run["metrics"]["update_ms"] for run in runs)
        whole_ms = median(run["compute_ms"] for run in runs)
        print(
            f"| {backend} | {runs[0]['device']} | {update_ms:.3f} | {whole_ms:.2f} "
            f"| {runs[0]['peak_bytes'] / 2**20:.0f} |"
        )
