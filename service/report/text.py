"""Labels and numbers as a reader sees them."""

import math
import re
from functools import cache, lru_cache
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


# A line may end at a space, or after a mark that follows a syllable: "6-phosphate" stays whole.
_WORD = re.compile(r".+?(?: |(?<=[^\W\d]{3})[-/_)\]](?![- ,])|$)")


@cache
def _em(character: str) -> float:
    other = 0.75 if east_asian_width(character) == "A" and character.islower() else 1.02
    return next((width for width, group in _WIDTHS.items() if character in group), other)


@lru_cache(maxsize=1 << 14)
def text_width(text: str, size: float) -> float:
    return size * sum(map(_em, text))


def wrap(text: object, width: float, size: float = 11) -> list[str]:
    """Lines of at most `width` pixels. Nothing is cut off, so two names never look the same."""
    text = one_line(text)
    if text_width(text, size) <= width:
        return [text]
    lines = [""]
    for word in _WORD.findall(text):
        fits_a_line = text_width(word.rstrip(), size) <= width
        for piece in [word] if fits_a_line else word:
            if lines[-1] and text_width((lines[-1] + piece).rstrip(), size) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def wrap_name(name: str, width: float, size: float = 11) -> list[str]:
    """As `wrap`, but a long word may make the lines up to twice as wide before it is broken."""
    longest = max((text_width(word, size) for word in _WORD.findall(name)), default=0)
    return wrap(name, min(max(width, longest), 2 * width), size)


def one_line(text: object) -> str:
    """SVG is XML, which cannot hold control characters."""
    text = str(text)
    if not text.isprintable():
        text = "".join(each if each.isprintable() else " " for each in text)
    return " ".join(text.split())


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
