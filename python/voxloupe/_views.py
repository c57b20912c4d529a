"""Sets of photographs, with or without their cameras."""

from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Self, overload

import numpy as np

from voxloupe import _abi, _context, _core
from voxloupe._arrays import Array, as_picture, to_numpy
from voxloupe._cameras import Camera, pack_bare_camera
from voxloupe._geometry import Points
from voxloupe._stored import Sink, Source, Stored, read_part, write_part


class View:
    """One of a set. Pictures that lie in files are read each time that they are asked for."""

    def __init__(self, name: str, camera: Camera | None) -> None:
        self._name, self._camera = name, camera
        self._pictures: dict[str | None, Array] = {}
        self._origin: tuple[Source, int, ModuleType | None] | None = None
        self._is_moved = False

    @property
    def name(self) -> str:
        return self._name

    @property
    def camera(self) -> Camera | None:
        """None for a bare photograph."""
        return self._camera

    @property
    def image(self) -> Array | None:
        """None for a camera alone. A mask comes as alpha."""
        return self._picture(None)

    @property
    def depth(self) -> Array | None:
        """Along the optical axis, and NaN where unknown. None if the set has no depth images."""
        return self._picture("depth")

    def __repr__(self) -> str:
        return f"<View {self.name}>"

    def _picture(self, part: str | None) -> Array | None:
        if part in self._pictures or self._origin is None:
            return self._pictures.get(part)
        source, item, library = self._origin
        return (
            None if part and part not in source.parts() else read_part(source, item, part, library)
        )

    def _write(self, sink: Sink, item: int) -> None:
        source, place, _ = self._origin or (None, 0, None)
        pictures = self._pictures
        if isinstance(sink, _core.Builder) and isinstance(source, _core.Value):
            moved = [self.camera._pack()] if self.camera and self._is_moved else []
            sink.copy_view(source, place, *moved)
        else:
            pictures = {None: self.image, "depth": self.depth}
            if self.camera:
                sink.add_view(self.name, self.camera._pack())
            else:
                sink.add_view(self.name, pack_bare_camera(*pictures[None].shape[1::-1]))
        for part, picture in pictures.items():
            write_part(sink, item, part, picture, 2)


def _view_of(image: "Array | View | None", camera: Camera | None, name: str) -> View:
    if not isinstance(image, View):
        if image is None and camera is None:
            raise _core.UsageError("a view needs an image or a camera")
        view = View(name, camera)
        if image is not None:
            view._pictures[None] = as_picture(image)
        return view
    view = View(image.name, camera or image.camera)
    view._pictures, view._origin = dict(image._pictures), image._origin
    view._is_moved = image._is_moved or camera is not None
    return view


def _depth_of(depth: Array) -> Array:
    depth = to_numpy(depth)
    if depth.dtype.kind != "f":
        raise _core.UsageError(f"a depth holds reals in world units, not {depth.dtype}")
    return np.asarray(depth, np.float32)


class Views(Stored, Sequence[View]):
    """Made from images, cameras or both. Images with no cameras are bare, as `pose` takes them.

    An image may be a View of another set, which keeps its name and its files. Saving writes
    the images that have no file to a folder of photographs.
    """

    _KIND = _abi.VIEWS
    _source: Source | None = None

    def __init__(
        self,
        images: "Iterable[Array | View] | None" = None,
        cameras: Iterable[Camera] | None = None,
        *,
        names: Iterable[str] | None = None,
        depths: Iterable[Array | None] | None = None,
    ) -> None:
        lists = [None if given is None else [*given] for given in (images, cameras, names, depths)]
        counts = {len(given) for given in lists if given is not None}
        if len(counts) > 1:
            raise _core.UsageError(f"the lists of a set's views have the lengths {sorted(counts)}")
        self._views: list[View] = []
        for index in range(max(counts, default=0)):
            image, camera, name, depth = (given[index] if given else None for given in lists)
            self._views.append(_view_of(image, camera, name or f"{index:04}.png"))
            if depth is not None:
                self._views[-1]._pictures["depth"] = _depth_of(depth)

    @property
    def cameras(self) -> list[Camera | None]:
        return [view.camera for view in self]

    @property
    def tie_points(self) -> Points | None:
        """The sparse points that `pose` or COLMAP found."""
        if self._source is None or not self._source.has(_abi.WHOLE, "points"):
            return None
        return Points(*(read_part(self._source, _abi.WHOLE, at) for at in ("points", "colours")))

    def __len__(self) -> int:
        return len(self._views)

    @overload
    def __getitem__(self, index: int) -> View: ...
    @overload
    def __getitem__(self, index: slice) -> "Views": ...
    def __getitem__(self, index: int | slice) -> "View | Views":
        return Views(self._views[index]) if isinstance(index, slice) else self._views[index]

    def __repr__(self) -> str:
        return f"<Views: {len(self)}, {'posed' if all(self.cameras) else 'bare'}>"

    def save(self, path: _context.AnyPath) -> None:
        """Writes a transforms.json if the path ends in .json, and else a COLMAP model's folder."""
        value = self._to_value()
        if "depth" in value.parts() and not str(path).lower().endswith(".json"):
            _context.warn([f"{path}: a COLMAP model holds no depth images; a .json does"])
        super().save(path)

    @classmethod
    def _read(cls, source: Source, library: ModuleType | None = None) -> Self:
        views = cls()
        views._source = source
        for item in range(source.count()):
            views._views.append(View(source.name(item), Camera._unpack(source.camera(item))))
            views._views[-1]._origin = source, item, library
        return views

    def _write(self, sink: Sink) -> None:
        for item, view in enumerate(self):
            view._write(sink, item)
