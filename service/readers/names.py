"""Pairing a table's sample names with a sheet's, through the ways that tools rewrite them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

_SUFFIXES = re.compile(
    r"([._](sorted|dedup|aligned|sortedbycoord|out|bam|sam|cram|fastq|fq|cel|gz|txt|counts?"
    r"|mzml|mzxml|cdf|raw))+$"
)
_MOST_PARTS = 20


def _loose(name: str) -> str:
    name = re.sub(r"(?<=\w)[\s._-]+(?=\w)", "_", name.casefold())
    return name.lstrip("0") if name.isdecimal() and name.strip("0") else name


def _as_r_would(name: str) -> str:
    """R's make.names: "12h-1" gives "X12h.1"."""
    name = re.sub(r"[^\w.]", ".", name)
    return (name if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X" + name).casefold()


def _stem(name: str) -> str:
    return _loose(_SUFFIXES.sub("", re.split(r"[/\\]", name.casefold())[-1]))


_Spelling = Callable[[str], str]
_SPELLINGS: list[tuple[_Spelling, _Spelling]] = [
    (str, str),
    (str.casefold, str.casefold),
    (str.casefold, _as_r_would),
    (_as_r_would, str.casefold),
    (_loose, _loose),
    (_stem, _stem),
]


def pair_names(table: Sequence[str], sheet: Sequence[str]) -> dict[str, str]:
    """Each table name's sheet name, where exactly one fits. Closer spellings pair first."""
    pairs: dict[str, str] = {}
    left, right = set(table) - {""}, set(sheet) - {""}
    for spell_table, spell_sheet in _SPELLINGS:
        if not (left and right):
            break
        ours, theirs = _unique(left, spell_table), _unique(right, spell_sheet)
        found = {ours[key]: theirs[key] for key in ours.keys() & theirs.keys()}
        pairs |= found
        left, right = left - found.keys(), right - set(found.values())
    return pairs


def pair_parts(table: Sequence[str], sheet: Sequence[str]) -> dict[str, str]:
    """A last resort: every name on one side is a whole part of just one name on the other."""
    return _inside(table, sheet) or {long: short for short, long in _inside(sheet, table).items()}


def _unique(names: set[str], spell: _Spelling) -> dict[str, str]:
    groups = defaultdict(list)
    for name in names:
        groups[spell(name)].append(name)
    return {key: group[0] for key, group in groups.items() if len(group) == 1}


def _inside(short: Sequence[str], long: Sequence[str]) -> dict[str, str]:
    def parts(name: str) -> tuple[str, ...]:
        return tuple(re.split(r"[\s._/\\:-]+", name.casefold()))

    holders = defaultdict(set)
    for name in long:
        pieces = parts(name)[:_MOST_PARTS]
        for stop in range(1, len(pieces) + 1):
            for start in range(stop):
                holders[pieces[start:stop]].add(name)
    # A bare number is too likely to be a replicate or a lane.
    fits = {name: set() if name.isdecimal() else holders[parts(name)] for name in short if name}
    pairs = {name: min(fit) for name, fit in fits.items() if len(fit) == 1}
    return pairs if len(set(pairs.values())) == len(fits) > 2 else {}
