"""Tensors of PyTorch and CuPy stay on the GPU, and their streams are respected."""

import numpy as np
import pytest

import voxloupe
from support import shifted_pair

torch = pytest.importorskip("torch")
cupy = pytest.importorskip("cupy")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="it needs a GPU")

MASK = np.random.default_rng(0).random((300, 400)) > 0.01
LONG_WAIT = 200_000_000  # cycles


def on_cpu(mask: np.ndarray) -> np.ndarray:
    return voxloupe.edt(mask, backend="cpu")


@pytest.mark.parametrize("upload", [lambda array: torch.tensor(array).cuda(), cupy.asarray])
def test_any_layout_comes_back_on_the_device(upload: object) -> None:
    tensor = upload(MASK)
    for layout in (lambda a: a), (lambda a: a.T), (lambda a: a[::2, 1:]), (lambda a: a[1:]):
        found = voxloupe.edt(layout(tensor))
        assert type(found) is type(tensor) and found.device == tensor.device
        np.testing.assert_allclose(found.tolist(), on_cpu(layout(MASK)), atol=1e-4)
    odd = upload(MASK[:, :399].copy())[1:]
    np.testing.assert_allclose(voxloupe.edt(odd).tolist(), on_cpu(MASK[1:, :399]), atol=1e-4)


def test_a_networks_tensors_are_taken() -> None:
    pair = shifted_pair()
    planes = [torch.tensor(side).cuda().permute(2, 0, 1)[None] / 255 for side in pair]
    for dtype in torch.float32, torch.float16, torch.bfloat16:
        left, right = (side.to(dtype).requires_grad_() for side in planes)
        result = voxloupe.run("stereo", left, right, max_disparity=15, outputs=["confidence"])
        assert result.backend == "cuda" and result.confidence.is_cuda
        assert result.disparity.nanmedian().item() == pytest.approx(6, abs=0.1)
    assert voxloupe.edt(torch.tensor(MASK)).device.type == "cpu"
    assert voxloupe.edt(torch.tensor(MASK).cuda(), backend="cpu").is_cuda


def test_an_input_is_awaited_on_its_stream() -> None:
    source = torch.tensor(MASK).cuda()
    tensor, array = torch.zeros_like(source), cupy.zeros(MASK.shape, bool)
    voxloupe.edt(tensor)
    torch.cuda.synchronize()
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream), cupy.cuda.Stream.from_external(stream):
        for given, filled in (tensor, tensor), (array, torch.from_dlpack(array)):
            voxloupe.edt(MASK)  # It frees earlier results, and would wait for all streams.
            torch.cuda._sleep(LONG_WAIT)
            filled.copy_(source)
            np.testing.assert_allclose(voxloupe.edt(given).tolist(), on_cpu(MASK), atol=1e-4)


def test_a_result_is_not_reused_while_a_stream_reads_it() -> None:
    mask, zeros = torch.tensor(MASK).cuda(), torch.zeros(MASK.shape, dtype=bool, device="cuda")
    found = voxloupe.edt(mask)
    copy = torch.empty_like(found)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(LONG_WAIT)
        copy.copy_(found)
    address = found.data_ptr()
    del found
    assert voxloupe.edt(zeros).data_ptr() == address
    torch.cuda.synchronize()
    np.testing.assert_allclose(copy.tolist(), on_cpu(MASK), atol=1e-4)
