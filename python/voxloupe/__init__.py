"""Voxloupe's operations as functions of arrays, such as `voxloupe.stereo(left, right)`.

`dir(voxloupe.operations)` lists them, and docs/python.md is the manual.
"""

from typing import TYPE_CHECKING

from voxloupe import _loading as _loading  # It must come first.
from voxloupe import operations as operations
from voxloupe._calls import Result as Result
from voxloupe._calls import run as run
from voxloupe._cameras import Calibration as Calibration
from voxloupe._cameras import Camera as Camera
from voxloupe._context import VoxloupeWarning as VoxloupeWarning
from voxloupe._context import configure as configure
from voxloupe._core import VERSION
from voxloupe._core import Cancelled as Cancelled
from voxloupe._core import Error as Error
from voxloupe._core import UsageError as UsageError
from voxloupe._geometry import Mesh as Mesh
from voxloupe._geometry import Points as Points
from voxloupe._scene import Block as Block
from voxloupe._scene import Scene as Scene
from voxloupe._table import Table as Table
from voxloupe._values import open as open
from voxloupe._values import save as save
from voxloupe._viewer import Viewer as Viewer
from voxloupe._viewer import screenshot as screenshot
from voxloupe._viewer import view as view
from voxloupe._views import View as View
from voxloupe._views import Views as Views
from voxloupe.plugin.annotations import ADVANCED as ADVANCED
from voxloupe.plugin.annotations import OWN_GRID as OWN_GRID
from voxloupe.plugin.annotations import UNPOSED as UNPOSED
from voxloupe.plugin.annotations import VOLUME as VOLUME
from voxloupe.plugin.annotations import Box as Box
from voxloupe.plugin.annotations import Depth as Depth
from voxloupe.plugin.annotations import Disparity as Disparity
from voxloupe.plugin.annotations import Distance as Distance
from voxloupe.plugin.annotations import Field as Field
from voxloupe.plugin.annotations import Image as Image
from voxloupe.plugin.annotations import Labels as Labels
from voxloupe.plugin.annotations import Mask as Mask
from voxloupe.plugin.annotations import Photograph as Photograph
from voxloupe.plugin.annotations import Probability as Probability
from voxloupe.plugin.annotations import Range as Range
from voxloupe.plugin.annotations import Run as Run
from voxloupe.plugin.annotations import Sites as Sites
from voxloupe.plugin.annotations import Unit as Unit
from voxloupe.plugin.annotations import operation as operation

__version__ = VERSION

if TYPE_CHECKING:
    from voxloupe.operations import *  # noqa: F403

__getattr__ = operations.__getattr__


def __dir__() -> list[str]:
    return [*globals(), *dir(operations)]
