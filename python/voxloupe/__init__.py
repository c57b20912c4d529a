"""Voxloupe's operations as functions of arrays. See docs/python.md."""

from voxloupe._core import VERSION as __version__

__all__ = ["__version__"]
