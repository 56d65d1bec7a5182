"""A plot as a Vega or Vega-Lite specification, which the page and the files both draw."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eigenpath.errors import InputError

Spec = dict[str, Any]
VEGA = "https://vega.github.io/schema/vega/v6.json"
VEGA_LITE = "https://vega.github.io/schema/vega-lite/v6.json"
_PNG_SCALE = 2


@dataclass(frozen=True, repr=False)
class Figure:
    spec: Spec

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write an `.svg` or a `.png` file."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in (".svg", ".png"):
            raise InputError(f"A figure is saved as .svg or .png, so {path.name} will not do.")
        _write(self._repr_svg_(), path)
        return path

    def _repr_svg_(self) -> str:
        import vl_convert

        draw = (
            vl_convert.vega_to_svg if self.spec["$schema"] == VEGA else vl_convert.vegalite_to_svg
        )
        return draw(self.spec, allowed_base_urls=[])

    def __repr__(self) -> str:
        return f"<Figure: {self.spec['description']}>"


def save_figures(figures: Mapping[str, Figure], folder: str | os.PathLike[str]) -> None:
    """Write each figure as `NAME.svg` and `NAME.png`."""
    for name, figure in figures.items():
        svg = figure._repr_svg_()
        for suffix in ("svg", "png"):
            _write(svg, Path(folder).expanduser() / f"{name}.{suffix}")


def _write(svg: str, path: Path) -> None:
    import vl_convert

    as_png = path.suffix.lower() == ".png"
    content = vl_convert.svg_to_png(svg, scale=_PNG_SCALE) if as_png else svg.encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
