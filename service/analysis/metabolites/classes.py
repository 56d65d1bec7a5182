"""Chemical classes that moved as a whole, such as the amino acids. Names tell their members."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from eigenpath.loader.network import Catalogue
from eigenpath.stats.fisher import fisher_p

_PROTEIN_AMINO_ACIDS = (
    "alanine|arginine|asparagine|aspartate|cysteine|glutamate|glutamine|glycine|histidine|"
    "isoleucine|leucine|lysine|methionine|phenylalanine|proline|serine|threonine|tryptophan|"
    "tyrosine|valine"
)
_RESIDUE = (
    r"(?:l-)?(?:ala|arg|asp|cys|glu|gly|his|iso|leu|lys|met|phe|pro|ser|thr|try|tyr|val)\w*yl"
)
# Each pattern must fit a whole name, in lower case and with "-ic acid" written "-ate".
_PATTERNS = {
    "amino acids": rf"(?:l-)?(?:{_PROTEIN_AMINO_ACIDS})",
    "N-acetyl amino acids": rf"n\w*-acetyl-?(?:l-)?(?:{_PROTEIN_AMINO_ACIDS})",
    "gamma-glutamyl amino acids": r"(?:gamma|γ)-(?:l-)?glutamyl.+",
    "dipeptides": rf"{_RESIDUE}-?(?:l-)?(?:{_PROTEIN_AMINO_ACIDS})",
    "nucleotides": r"d?[acgitux][mdt]p",
    "nucleosides": r"(?:(?:2'-)?deoxy)?(?:(?:aden|guan|in|xanth)osine|(?:cyt|ur|thym)idine)",
    "sugar phosphates": r".*ose[- ][\d,]*-?(?:bis|di)?(?:p|phosphate)",
    "acylcarnitines": r".+yl-?(?:l-)?carnitine.*|car[ (]\d+:\d+.*",
    "acyl-CoAs": r".+yl-coa",
    "bile acids": r".*chol(?:ate|enate)(?: \d?-?sulfate)?",
    "fatty acids": r"[\w,-]+ate \(\d+:\d+.*\)|fa[ (]\d+:\d+.*",
    "triacylglycerols": r".*\b(?:tag|tg)\b.*",
    "phosphatidylcholines": r".*\bpc\b.*",
    "lysophospholipids": r".*\b(?:lp[aceis]|lysop[aceis])\b.*",
    "sphingomyelins": r".*(?:\bsm\b|sphingomyelin).*",
    "ceramides": r".*(?:\bcer\b|ceramide).*",
}
_FEWEST = 5
_P = 0.05


class ClassShift(NamedTuple):
    name: str
    direction: str
    moved: int
    measured: int
    p: float

    def __str__(self) -> str:
        verb = "rose" if self.direction == "up" else "fell"
        return f"{self.moved} of {self.measured} {self.name} {verb}"


def shifted_classes(features: pd.DataFrame, catalogue: Catalogue) -> list[ClassShift]:
    """The classes of which most members changed one way, and more than the table as a whole."""
    if features["changed"].sum() < _FEWEST:
        return []
    names = [
        [
            name.lower().replace("ic acid", "ate").strip("* ")
            for name in (label, *map(catalogue.name, ids))
        ]
        for label, ids in zip(features["name"], features["ids"], strict=True)
    ]
    shifts = []
    for title, pattern in _PATTERNS.items():
        fits = re.compile(pattern).fullmatch
        members = np.array([any(map(fits, each)) for each in names])
        for direction in ("up", "down"):
            moved = (features["changed"] & (features["direction"] == direction)).to_numpy()
            count, size = int((moved & members).sum()), int(members.sum())
            if count >= _FEWEST and count > size / 2:
                p = fisher_p(np.array([count]), np.array([size]), int(moved.sum()), len(moved))[0]
                shifts.append(ClassShift(title, direction, count, size, float(p)))
    return sorted((shift for shift in shifts if shift.p <= _P), key=lambda shift: shift.p)
