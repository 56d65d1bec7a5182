"""A plot as a Vega or Vega-Lite specification, which the page and the files both draw."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from eigenpath.errors import InputError

Spec = dict[str, Any]
VEGA = "https://vega.github.io/schema/vega/v6.json"
VEGA_LITE = "https://vega.github.io/schema/vega-lite/v6.json"
_PNG_SCALE = 2


@dataclass(frozen=True, repr=False)
class Figure:
    """Shows itself in a notebook. `spec` is its Vega or Vega-Lite specification."""

    spec: Spec

    def svg(self) -> str:
        return self._svg

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(self._svg, scale=_PNG_SCALE)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write an `.svg` or a `.png` file, and return its path."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in (".svg", ".png"):
            raise InputError(f"A figure is saved as .svg or .png, so {path.name} will not do.")
        content = self.png() if path.suffix.lower() == ".png" else self._svg.encode()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
        return path

    @cached_property
    def _svg(self) -> str:
        import vl_convert

        if self.spec["$schema"] == VEGA:
            return vl_convert.vega_to_svg(self.spec, allowed_base_urls=[])
        return vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[])

    def _repr_svg_(self) -> str:
        return self._svg

    def __repr__(self) -> str:
        return f"<Figure: {self.spec['description']}>"
