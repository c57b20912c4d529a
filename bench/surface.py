"""The mesh of the demo town, made from its photographs alone, against its true surface."""

import mesh_accuracy
from inputs import Inputs
from program import Program

TOLERANCES = (1, 2)


def report(program: Program, chosen: Inputs) -> None:
    visit = chosen.demo / "visit1"
    cell = program.report("reconstruct", visit / "views", "-o", "town.vlp")["metrics"]["cell_size"]
    meshing = ("surface", "town.vlp", "-o", "town.ply")
    triangles = program.report(*meshing)["metrics"]["triangles"]
    print(f"surface: the demo town, cells of {cell:.3g} m, {triangles:,.0f} triangles\n")
    truth = mesh_accuracy.sample_truth(visit, cell)
    scores = mesh_accuracy.scores(program.folder / "town.ply", truth, cell, TOLERANCES)
    print("| Within, cells | Precision | Recall | F-score |\n|---|---|---|---|")
    for cells, score in zip(TOLERANCES, scores, strict=True):
        print(f"| {cells} | {score.precision:.3f} | {score.recall:.3f} | {score.f_score:.3f} |")
    print("\n| Backend | Runs on | ms | First run, ms | MiB |\n|---|---|---|---|---|")
    for backend in program.backends("surface"):
        timing = program.time(backend, *meshing)
        print(
            f"| {backend} | {timing.device} | {timing.steady_ms:.0f} | {timing.first_ms:.0f} "
            f"| {timing.peak_mib:.0f} |"
        )
