"""Views, scenes, meshes and tables are made from arrays, passed on, saved and opened."""

import copy
import dataclasses
from pathlib import Path

import numpy as np
import pytest

import voxloupe
from support import SAMPLES, shifted_pair, texture
from voxloupe import Block, Calibration, Camera, Mesh, Points, Scene, Table, Views

CAMERA = Camera(32, 24, 40, 40, 16, 12, centre=(4, 4, -12))
BESIDE = dataclasses.replace(CAMERA, centre=(5, 4, -12), distortion=[0.01])


def red_cube() -> Scene:
    voxels = np.zeros((8, 8, 8), int)
    voxels[3:6, 2:6, 2:6] = 1
    return Scene.from_voxels(voxels, palette=[[0, 0, 0], [200, 30, 30]])


def test_arrays_keep_their_kind_and_spacing(tmp_path: Path) -> None:
    volume = np.ones((4, 5, 6), np.uint8)
    volume[0, 0, 0] = 0
    voxloupe.save(tmp_path / "v.nrrd", volume, "mask", spacing=(3, 2, 1))
    opened = voxloupe.open(tmp_path / "v.nrrd")
    np.testing.assert_array_equal(opened != 0, volume)
    assert voxloupe.edt(opened)[1, 0, 0] == 3
    disparity = voxloupe.stereo(*shifted_pair(), max_disparity=15)
    voxloupe.save(tmp_path / "d.png", disparity)
    np.testing.assert_allclose(voxloupe.open(tmp_path / "d.png", "disparity"), disparity, atol=0.01)


def test_a_mesh_is_saved_and_opened(tmp_path: Path) -> None:
    mesh = Mesh(np.eye(3, dtype=int), [[0, 1, 2]], colours=np.eye(3))
    mesh.save(tmp_path / "m.ply")
    opened = voxloupe.open(tmp_path / "m.ply")
    np.testing.assert_array_equal(opened.vertices, np.eye(3))
    np.testing.assert_array_equal(opened.colours, 255 * np.eye(3))
    assert opened.triangles.tolist() == [[0, 1, 2]]
    opened.vertices *= 2
    opened.save(tmp_path / "m.ply")
    assert Points.open(tmp_path / "m.ply").positions.max() == 2
    assert Mesh.open(SAMPLES / "textured.glb").texture.shape[2] == 3


def test_a_calibration_gives_points() -> None:
    matrix = [[100, 0, 47.5], [0, 100, 23.5], [0, 0, 1]]
    left = Camera.from_opencv((96, 48), matrix)
    right = Camera.from_opencv((96, 48), matrix, translation=(-0.3, 0, 0))
    rig = Calibration(left, right)
    assert (left.cx, rig.baseline) == (48, 0.3)
    points = voxloupe.unproject(np.full((48, 96), 6.0), calibration=rig)
    np.testing.assert_allclose(points.positions[..., 2], 5, rtol=1e-6)


def test_a_scene_is_made_drawn_and_rebuilt(tmp_path: Path) -> None:
    scene = red_cube()
    drawn = voxloupe.run("render", scene, [CAMERA], outputs=["depth"], backend="cpu")
    assert drawn.depth[0][12, 16] == pytest.approx(15, abs=0.1)
    red, green = drawn.image[0][12, 16, :2]
    assert red > 4 * green
    scene.save(tmp_path / "s.vlp")
    blocks = Scene.open(tmp_path / "s.vlp").blocks
    assert not blocks[0].parts["alpha"].flags.writeable
    same = voxloupe.render(Scene(blocks), CAMERA, backend="cpu")
    np.testing.assert_array_equal(same, drawn.image)
    emptied = [
        dataclasses.replace(block, parts={**block.parts, "alpha": 0 * block.parts["alpha"]})
        for block in blocks
    ]
    assert np.isnan(voxloupe.run("render", Scene(emptied), CAMERA, outputs="depth").depth).all()


def test_a_scene_outlives_its_context(tmp_path: Path) -> None:
    scene = red_cube()
    voxloupe.configure()
    scene.save(tmp_path / "s.vlp")
    with pytest.raises(ValueError, match="open it again"):
        voxloupe.render(scene, CAMERA)


@pytest.mark.parametrize("name", ["set.json", "model"])
def test_views_from_arrays_are_saved(tmp_path: Path, name: str) -> None:
    images = [texture(24, 32, seed) for seed in range(2)]
    Views(images, [CAMERA, BESIDE], names=["a.png", "b.png"]).save(tmp_path / name)
    opened = Views.open(tmp_path / name)
    np.testing.assert_array_equal([view.image for view in opened], images)
    np.testing.assert_allclose(opened[1].camera.centre, BESIDE.centre)
    assert opened[1].camera.distortion[0] == 0.01 and opened[0].depth is None
    Views(opened[1:], [CAMERA]).save(tmp_path / "moved.json")
    (moved,) = voxloupe.open(tmp_path / "moved.json")
    assert moved.name.endswith("b.png") and moved.camera.centre[0] == 4
    assert not (tmp_path / "moved-photographs").exists()


def test_views_from_arrays_are_reconstructed(tmp_path: Path) -> None:
    cameras = [CAMERA, dataclasses.replace(CAMERA, centre=(5, 4, -12))]
    drawn = voxloupe.run("render", red_cube(), cameras, outputs=["depth"], backend="cpu")
    views = Views(drawn.image, cameras, depths=drawn.depth)
    scene = voxloupe.reconstruct(views, quality="draft", cell_size=0.5, backend="cpu")
    np.testing.assert_array_equal(scene.views[1].image, drawn.image[1])
    assert np.median(voxloupe.surface(scene).vertices[:, 2]) == pytest.approx(3, abs=0.5)
    views.save(tmp_path / "set.json")
    np.testing.assert_array_equal(Views.open(tmp_path / "set.json")[1].depth, drawn.depth[1])
    with pytest.warns(voxloupe.VoxloupeWarning, match="depth images") as caught:
        result = voxloupe.run("set-scale", views, measured=1, length=2)
    assert [(str(one.message), one.filename) for one in caught] == [(*result.warnings, __file__)]
    scaled = result.scaled
    assert scaled[1].camera.centre[0] == 10
    np.testing.assert_array_equal(scaled[0].image, drawn.image[0])


def test_a_table_is_saved_and_opened(tmp_path: Path) -> None:
    boxes = np.arange(12.0).reshape(2, 6)
    columns = {"kind": ["added", "=1"], "size": np.array([1.5, np.nan]), "box": boxes}
    Table(columns | {"views": [["a"], []]}).save(tmp_path / "t.json")
    table = copy.deepcopy(voxloupe.open(tmp_path / "t.json"))
    for name, column in columns.items():
        np.testing.assert_array_equal(table[name], column)
    assert table["views"].tolist() == [["a"], []]
    assert len(table) == 2 and next(iter(table))["kind"] == "added"


@pytest.mark.parametrize("cells", [["007", None], [1, "x"], [[1], [2, 3]]])
def test_a_mixed_column_keeps_its_cells(cells: list[object]) -> None:
    assert Table({"mixed": cells})["mixed"].tolist() == cells


@pytest.mark.parametrize(
    ("words", "make"),
    [
        ("uses vertex 3", lambda: Mesh(np.eye(3), [[0, 1, 3]])),
        ("from 0", lambda: Mesh(np.eye(3), [[0, 1, -1]])),
        ("three channels", lambda: Points(np.zeros((4, 2)))),
        ("0 to 255", lambda: Points(np.eye(3), 255.0 * np.eye(3))),
        ("is 9×9, and its camera 32×24", lambda: Views([texture(9, 9)], [CAMERA])),
        ("no cameras to write", lambda: Views([texture(9, 9)])),
        ("lengths", lambda: Views([texture(9, 9)], [])),
        ("empty", lambda: Views([])),
        (
            "two outputs have this name",
            lambda: Views([texture(24, 32)] * 2, [CAMERA, BESIDE], names="aa"),
        ),
        ("no rotation", lambda: Views(cameras=[dataclasses.replace(CAMERA, rotation=[1] * 9)])),
        ("at the origin", lambda: Calibration(CAMERA, BESIDE)),
        (
            "alpha",
            lambda: Scene([Block((0, 0, 0), (0, 0, 0), 1, {"trees": np.zeros((1, 1, 1, 4), "I")})]),
        ),
        ("3 axes", lambda: Scene.from_voxels(np.ones((4, 4)))),
        ("lengths", lambda: Table({"a": [1], "b": []})),
    ],
)
def test_unsound_objects_are_refused(tmp_path: Path, words: str, make: object) -> None:
    with pytest.raises(ValueError, match=words):
        make().save(tmp_path / "made.json")
    assert not [*tmp_path.iterdir()]
