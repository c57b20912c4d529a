"""Voxloupe's operations as functions of arrays, such as `voxloupe.stereo(left, right)`.

`dir(voxloupe.operations)` lists them, and docs/python.md is the manual.
"""

from typing import TYPE_CHECKING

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

__version__ = VERSION

if TYPE_CHECKING:
    from voxloupe.operations import *  # noqa: F403

__getattr__ = operations.__getattr__


def __dir__() -> list[str]:
    return [*globals(), *dir(operations)]
