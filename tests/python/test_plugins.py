"""Plugins in Python: what they are given and make, how they fail, and how they are found."""

import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import voxloupe
from support import BUILD, PROGRAM, SOURCE, shifted_pair, texture

PLUGINS = Path(__file__).parent / "plugins"
EXAMPLES = SOURCE / "plugins/sdk/example/python"
GREY = np.arange(0, 240, 20, np.uint8).reshape(3, 4)


@pytest.fixture(scope="module", autouse=True)
def loaded() -> Iterator[None]:
    voxloupe.configure(plugins=PLUGINS)
    yield
    voxloupe.configure()


@pytest.fixture(autouse=True)
def workspace(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("VOXLOUPE_PYTHON", sys.executable)
    monkeypatch.setenv("VOXLOUPE_PLUGIN_PATH", "mine")
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    voxloupe.save("a.png", GREY)


def shell(lines: str, status: int = 0) -> str:
    """Gives all that they print."""
    done = subprocess.run(["bash", "-ec", lines], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == status, done.stdout.decode()
    return done.stdout.decode()


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(textwrap.dedent(text))


def test_parameters_arrive_as_they_are_annotated() -> None:
    usual = voxloupe.echo_all(GREY, words="é").tobytes().decode()
    assert usual == repr(("é", 3, None, False, 2, "FAR_RIGHT", (4, 5), None, "kinds.py"))
    chosen = {"count": 9, "level": 0.5, "loud": True, "order": 1, "side": "left", "sizes": [7]}
    spelled = voxloupe.echo_all(GREY, words="a", table=Path("a.png"), **chosen).tobytes().decode()
    assert spelled == repr(("a", 9, 0.5, True, 1, "LEFT", (7,), "a.png", "kinds.py"))
    assert "A height that takes two lines" in voxloupe.echo_all.__doc__
    assert "How many, in px [1 to 9]" in voxloupe.echo_all.__doc__
    with pytest.raises(ValueError, match="needs words"):
        voxloupe.echo_all(GREY)


def test_several_outputs_a_table_metrics_and_warnings() -> None:
    with pytest.warns(voxloupe.VoxloupeWarning, match="mind the gap"):
        found = voxloupe.run("find", GREY, hidden=GREY > 200, outputs=["flow"])
    assert np.array_equal(found.mask, (GREY > 127) & (GREY <= 200))
    assert found.metrics == {"marked": 4}
    assert [*found.rows] == [{"kind": "bright", "area": 4, "box": [0, 0, 0, 1, 2, 3]}]
    assert np.allclose(found.flow, np.dstack([GREY, GREY]) / 255)
    with pytest.warns(voxloupe.VoxloupeWarning):
        assert len(voxloupe.run("find", 0 * GREY).rows) == 0


def test_a_volume_keeps_its_spacing() -> None:
    voxloupe.save("a.nrrd", np.ones((2, 3, 4), np.int16), "field", spacing=(5, 2, 1))
    voxloupe.save("b.nrrd", voxloupe.scaled("a.nrrd"))
    assert np.array_equal(voxloupe.scaled("b.nrrd"), np.full((2, 3, 4), 25))


def test_views_meshes_scenes_and_rigs() -> None:
    camera = voxloupe.Camera(400, 300, 50, 50, 200, 150)
    images = [np.full((300, 400, 3), level, np.uint8) for level in (1, 2, 3)]
    views = voxloupe.Views(images, [camera] * 3)
    assert [depth.mean() for depth in voxloupe.brightness(views)] == [51, 52, 53]
    zoomed = voxloupe.zoomed(views)
    assert (zoomed[2].camera.fx, zoomed[2].image.mean()) == (100, 3)
    scene = voxloupe.Scene.from_voxels(np.eye(5)[None])
    made = voxloupe.run("copies", voxloupe.Mesh(np.eye(3), [[0, 1, 2]]), scene)
    assert np.array_equal(made.new_mesh.vertices, np.eye(3) + 1)
    assert np.array_equal(made.points.positions, np.eye(3))
    assert np.array_equal(made.new_scene.blocks[0].parts["alpha"], scene.blocks[0].parts["alpha"])
    right = voxloupe.Camera(400, 300, 50, 50, 200, 150, centre=(0.25, 0, 0))
    assert voxloupe.baseline(images[0], voxloupe.Calibration(camera, right)) == [0.25]


@pytest.mark.parametrize("side", [8, 1000])
def test_an_input_that_is_kept_stays_as_it_was(side: int) -> None:
    for level in (1, 2, 3):
        assert np.all(voxloupe.first_seen(np.full((side, side), level, np.float32)) == 1)


def test_an_operation_may_only_measure() -> None:
    assert voxloupe.measure(GREY) is None
    assert voxloupe.run("measure", GREY).metrics == {"mean": 110}


def test_bools_planes_and_spare_axes_make_pictures() -> None:
    bright = texture(5, 7)[..., 0] > 100
    made = voxloupe.run("as_a_network_gives", bright)
    assert np.array_equal(made.result, np.dstack([bright] * 3))
    assert np.array_equal(made.mask, bright)


@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_plugin_can_end_its_own_processes() -> None:
    assert voxloupe.ended_children(GREY).tolist() == [-signal.SIGTERM] * 2


FORKING = """
    import os, sys
    import numpy as np
    import voxloupe

    def filled(level):
        return voxloupe.scaled(np.full((300, 300), level, np.float32))

    dropped, written, worker = filled(1), filled(2), voxloupe.ends(np.ones((2, 2)))
    wait, go = os.pipe()
    if not os.fork():
        os.close(go)
        os.read(wait, 1)
        written[:] = 9
        sys.exit(int(dropped.max() != 1))
    del dropped
    filled(3)
    os.close(go)
    print(os.wait()[1], written.max(), voxloupe.ends(np.ones((2, 2))) == worker)
"""


def test_a_fork_shares_neither_results_nor_workers() -> None:
    write("forking.py", FORKING)
    assert (
        shell(f"VOXLOUPE_PLUGIN_PATH='{PLUGINS}' $VOXLOUPE_PYTHON forking.py") == "0 2.0 [ True]\n"
    )


def stop_once_asleep(fraction: float, stage: str) -> None:
    if stage == "Asleep":
        raise KeyboardInterrupt


def test_a_refusal_or_a_cancel_leaves_the_worker_and_its_model() -> None:
    worker = voxloupe.ends(GREY)
    with pytest.raises(ValueError, match=r"^ends: it is too dark$"):
        voxloupe.ends(GREY, by="refusal")
    with pytest.raises(KeyboardInterrupt):
        voxloupe.ends(GREY, by="sleep", progress=stop_once_asleep)
    assert voxloupe.ends(GREY) == worker


@pytest.mark.parametrize(
    ("fate", "words"),
    [
        ("bug", r'broadcast.*\nTraceback.*\n  File ".*kinds.py", line \d+, in ends\n'),
        ("writing", "read-only"),
        ("nothing", "returned None for the output 'result'"),
        ("crash", r"kinds.py\) crashed"),
    ],
)
def test_a_fault_is_explained(fate: str, words: str) -> None:
    with pytest.raises(ValueError, match=words):
        voxloupe.ends(GREY, by=fate)


COUNTED = """
    import voxloupe
    from helpers.levels import LEVEL
    print("importing")

    @voxloupe.operation
    def flat(image: voxloupe.Image) -> voxloupe.Field:
        return image * 0 + LEVEL
"""


def test_it_is_imported_only_to_run_or_after_an_edit() -> None:
    write("mine/flat.py", COUNTED)
    write("mine/helpers/levels.py", "LEVEL = 1")
    write("mine/train.py", "import voxloupe\nprint('training')")
    write("numpy.py", "print('in the working folder')")
    assert shell("voxloupe flat a.png -o b.npy").startswith("importing\nflat: ")
    assert "importing" not in shell("voxloupe info a.png; voxloupe flat --help")
    write("mine/helpers/levels.py", "LEVEL = 22")
    assert shell("voxloupe info a.png; voxloupe info a.png").count("importing") == 1


def test_one_that_does_not_load_says_why_and_is_tried_again_when_wanted() -> None:
    write("mine/flat.py", "print('trying')\n" + textwrap.dedent(COUNTED))
    said = shell("voxloupe flat a.png -o b.npy", 1)
    assert re.search(r"flat.py: ModuleNotFoundError.*\nTraceback.*\n.*flat.py\", line 4", said)
    assert "trying" not in shell("voxloupe edt a.png -o b.npy")
    write("site/helpers/levels.py", "LEVEL = 7")
    shell("PYTHONPATH=site voxloupe flat a.png -o b.npy")
    assert np.all(np.load("b.npy") == 7)
    assert "no program 'python9'" in shell("VOXLOUPE_PYTHON=python9 voxloupe flat", 1)


@pytest.mark.parametrize(
    ("signature", "words"),
    [
        ("(image) -> vl.Image", "bad: annotate 'image' with a kind"),
        ("(image: vl.Image, size: int) -> vl.Image", "give 'size' a default"),
        ("(image: vl.Image -> vl.Image", 'bad.py", line 3'),
    ],
)
def test_a_bad_declaration_is_named(signature: str, words: str) -> None:
    write("bad.py", f"import voxloupe as vl\n@vl.operation\ndef bad{signature}: ...")
    assert words in shell("voxloupe check-plugin bad.py", 1)


def test_the_tutorial(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    voxloupe.save("photo.png", texture(48, 64))
    page = (SOURCE / "docs/python-plugin-tutorial.md").read_text()
    script = []
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        named = re.match(r"# (\S+)\n", code)
        reader = f"cat >{named[1]}" if named else '"$VOXLOUPE_PYTHON"'
        script.append(code if language == "sh" else f"{reader} <<'END'\n{code}END\n")
    said = shell("".join(script).replace(" &\n", " --screenshot seen.png\n"))
    assert "--pencil graphite|colour" in said
    assert np.array_equal(voxloupe.open("sketch.png"), voxloupe.open("again.png"))
    assert voxloupe.open("sketch.png").std() > 0


@pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is absent")
def test_an_installation_brings_its_own_package() -> None:
    shell(f"""
        cmake --install '{BUILD}' --component Unspecified --prefix "$PWD/first"
        mv first 'new place'
        unset PYTHONPATH
        'new place/bin/voxloupe' new-plugin my-edges --python
        VOXLOUPE_PLUGIN_PATH=my-edges 'new place/bin/voxloupe' my-edges a.png -o b.npy --gain 1
    """)
    assert np.load("b.npy")[1, 1] == pytest.approx(np.hypot(40, 160) / 255)


@pytest.mark.skipif(not find_spec("cv2"), reason="OpenCV is absent")
def test_the_example_with_opencv() -> None:
    for name, image in zip(("l.png", "r.png"), shifted_pair(), strict=True):
        voxloupe.save(name, image)
    shutil.copytree(EXAMPLES, "mine", ignore=shutil.ignore_patterns("denoise.py"))
    shell("voxloupe sgbm l.png r.png -o theirs.npy --ours ours.npy --disparities 16")
    theirs, ours = np.load("theirs.npy"), np.load("ours.npy")
    assert np.nanmedian(theirs) > 1
    assert np.nanmedian(abs(theirs - ours)) < 0.5


@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is absent")
def test_the_example_with_pytorch() -> None:
    import torch

    Path("mine").mkdir()
    torch.jit.script(torch.nn.Sigmoid()).save("model.pt")
    voxloupe.configure(plugins=[PLUGINS, EXAMPLES / "denoise.py"])
    noisy = torch.normal(0.5, 0.03, (500, 600, 3))
    if voxloupe.run("denoise", noisy).backend == "cuda":
        noisy = noisy.cuda()
    assert voxloupe.denoise(noisy).std() < noisy.std() / 2
    assert torch.allclose(voxloupe.denoise(noisy, model="model.pt"), noisy.sigmoid(), atol=1e-5)
