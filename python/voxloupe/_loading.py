"""Loads the extension, and with it OpenMP, whose idle threads then sleep as soon as the program's.

By default they spin for milliseconds, which on a busy machine makes a short call many times slower.
OpenMP reads this variable once, when it is loaded, and has no call for it.
"""

import importlib
import os

_is_unset = not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
if _is_unset:
    os.environ["GOMP_SPINCOUNT"] = "3000"
try:
    importlib.import_module("voxloupe._core")
finally:
    if _is_unset:
        del os.environ["GOMP_SPINCOUNT"]
