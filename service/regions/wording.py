"""Regions in words."""

import re
from collections.abc import Sequence

import pandas as pd

LONGEST_NAME = 60
# The first word comes after any locants, such as `2-`, `5'-` and `N6-`.
_CAPITALISED_WORD = re.compile(r"(?<![A-Za-z])[A-Z](?=[a-z]{3})")
_FIRST_WORD = re.compile(r"^([\d,']+-|[NOS]\d*-|)([a-z])(?=[a-z]{2})")
_MAIN_MEMBERS = 3


def list_regions(regions: pd.DataFrame, first: int = 3) -> str:
    """The first regions, each with its direction and its main members."""
    described = []
    for _, region in regions.head(first).iterrows():
        direction = region["direction"]
        if region.get("group"):
            direction = "highest" if direction == "mixed" else direction
            direction = f"{direction} in {region['group']}"
        main = ", ".join(region["drivers"][:_MAIN_MEMBERS])
        described.append(f"{region['name']} ({direction}: {main})")
    *others, last = described
    return f"{'; '.join(others)}; and {last}" if others else last


def in_sentence(name: str) -> str:
    """A name without the capital that only began it.

    >>> [in_sentence(name) for name in ("2-Oxoglutarate", "UDP-glucose", "Acetyl-CoA")]
    ['2-oxoglutarate', 'UDP-glucose', 'acetyl-CoA']
    """
    return _CAPITALISED_WORD.sub(lambda capital: capital[0].lower(), name, count=1)


def capitalised(name: str) -> str:
    """
    >>> [capitalised(name) for name in ("2-oxoglutarate", "dUMP", "sorbitol")]
    ['2-Oxoglutarate', 'dUMP', 'Sorbitol']
    """
    return _FIRST_WORD.sub(lambda start: start[1] + start[2].upper(), name)


def shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1].rstrip()}…"


def listed(names: Sequence[str], before: str = "", *, capitals: bool = False) -> str:
    """As many of the names as fit in a region's name. `capitals` keeps their letter case.

    >>> listed(["orotate", "Dihydroorotate", "OMP"])
    'Orotate, dihydroorotate and OMP'
    """
    names = list(dict.fromkeys(names if capitals else map(in_sentence, names)))
    for count in range(len(names), 0, -1):
        *others, last = names[:count]
        if count < len(names):
            text = f"{before}{', '.join(names[:count])}, …"
        else:
            text = f"{before}{', '.join(others)} and {last}" if others else f"{before}{last}"
        if len(text) <= LONGEST_NAME:
            break
    return shortened(capitalised(text))
