"""Labels and numbers as a reader sees them."""

import math
from functools import cache
from unicodedata import east_asian_width

from eigenpath.context.graph import signed_fold_change

# Upper bounds, in ems, for Arial and the fonts that share its metrics.
_WIDTHS = {
    0.23: "ijl'",
    0.28: " !,./:;I[]ft|",
    0.34: "()-r{}",
    0.5: "Jcksvxyz",
    0.56: "0123456789abdeghnopquL_?#$",
    0.67: "ABEFKPSTVXYZ&+<=>",
    0.78: "CDGHNOQRUw",
    0.84: "Mm",
}


@cache
def _em(character: str) -> float:
    other = 0.75 if east_asian_width(character) == "A" and character.islower() else 1.02
    return next((width for width, group in _WIDTHS.items() if character in group), other)


def text_width(text: str, size: float) -> float:
    return size * sum(map(_em, text))


def wrap(text: object, width: float, size: float = 11) -> list[str]:
    """Lines of at most `width` pixels. Nothing is cut off, so two names never look the same."""
    # SVG is XML, which cannot hold control characters.
    rest = str(text)
    if not rest.isprintable():
        rest = "".join(c if c.isprintable() else " " for c in rest)
    rest = " ".join(rest.split())
    if text_width(rest, size) <= width:
        return [rest]
    lines, start, used, gap = [], 0, 0.0, 0
    for index, character in enumerate(rest):
        used += size * _em(character)
        while used > width and index > start and character != " ":
            end = gap if gap > start else index
            lines.append(rest[start:end].rstrip())
            start, used = end, text_width(rest[end : index + 1], size)
        if character in " -/_":
            gap = index + 1
    return [*lines, rest[start:]]


def number(value: float, style: str = ".2f") -> str:
    return "–" if math.isnan(value) else format(value, style).replace("-", "−")


def probability(value: float) -> str:
    return number(value, ".1e" if 0 < value < 0.001 else ".2g")


def fold_change(log2_fold_change: float) -> str:
    fold = signed_fold_change(log2_fold_change)
    # Per unit of a numeric phenotype, a real change can be very close to 1.
    styles = {1.005: "+.4f", 1.2: "+.2f", 10: "+.1f", 1e5: "+.0f"}
    return number(fold, next((each for top, each in styles.items() if abs(fold) < top), "+.1e"))


def hit_noun(kind: str) -> str:
    return {"genes": "drivers", "metabolites": "selected metabolites"}.get(kind, "regions' members")
