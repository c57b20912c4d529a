"""A PyTorch module on the GPU. Images reach it, and leave it, without passing through the CPU."""

import functools
from pathlib import Path
from typing import Annotated

import torch
from torch import nn

import voxloupe


class GuidedFilter(nn.Module):
    """He, Sun and Tang's, with the image as its own guide. It needs no training."""

    def __init__(self) -> None:
        super().__init__()
        self.mean = nn.AvgPool2d(7, stride=1, padding=3, count_include_pad=False)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        mean = self.mean(images)
        variance = self.mean(images * images) - mean * mean
        gain = variance / (variance + 0.01)
        return self.mean(gain) * images + self.mean(mean - gain * mean)


@functools.lru_cache(maxsize=1)
def load(path: Path | None, _modified: float, device: str) -> nn.Module:
    """The worker stays between runs, and so does this, until the file changes."""
    module = torch.jit.load(path, map_location=device) if path else GuidedFilter()
    return module.to(device).eval()


@voxloupe.operation(arrays=torch)
@torch.inference_mode()
def denoise(
    image: voxloupe.Photograph,
    run: voxloupe.Run,
    model: Path | None = None,
    strength: Annotated[float, voxloupe.Range(0, 1)] = 1,
) -> voxloupe.Image:
    """Denoise an image with a PyTorch module.

    Args:
        image: Any image
        model: TorchScript that maps (1, 3, height, width) to the same; else a guided filter
        strength: How much of the module's result to take
    """
    module = load(model, model.stat().st_mtime if model else 0, run.backend)
    result = module(image.permute(2, 0, 1)[None])[0].permute(1, 2, 0)
    return torch.lerp(image, result, strength)
