"""The numbers of voxloupe/data.h and voxloupe/plugin.h, which never change."""

CPU, CUDA, OPENCL = range(3)
BACKENDS = ("cpu", "cuda", "opencl")

KIND_NAMES = (
    *("image", "mask", "disparity", "depth", "labels", "field", "views", "scene"),
    *("calibration", "points", "mesh", "table", "distance", "sites", "probability"),
)
KINDS = {name: 1 << bit for bit, name in enumerate(KIND_NAMES)}
IMAGE, MASK, DISPARITY, DEPTH, LABELS, FIELD, VIEWS, SCENE = (1 << bit for bit in range(8))
CALIBRATION, POINTS, MESH, TABLE, DISTANCE, SITES, PROBABILITY = (1 << bit for bit in range(8, 15))
ARRAY_KINDS = IMAGE | MASK | DISPARITY | DEPTH | LABELS | FIELD | DISTANCE | SITES | PROBABILITY
FLAT_KINDS = IMAGE | DISPARITY | DEPTH

TYPE_NAMES = (
    *("uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"),
    *("float32", "float64"),
)
TYPES = {name: 1 << bit for bit, name in enumerate(TYPE_NAMES)}
REAL_TYPES = TYPES["float32"] | TYPES["float64"]

OPTIONAL, PER_VIEW, VOLUME, PLANES, PHOTOGRAPH, OWN_GRID, UNPOSED = (1 << bit for bit in range(7))
SWITCH, INTEGER, REAL, CHOICE, REALS, TEXT, FILE = range(7)
ADVANCED, REQUIRED = 1, 2

WHOLE = -1
"""The item that holds the parts of a whole scene or set."""


def kind_names(kinds: int) -> list[str]:
    return [name for name, bit in KINDS.items() if kinds & bit]
