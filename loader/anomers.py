"""The α and β forms of a sugar are one compound: they turn into each other in water."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

_SUGAR = re.compile(
    r"(?P<before>(?:n-acetyl-|\d-(?:deoxy|phospho)-)*)(?P<anomer>(?:alpha|beta|α|β)-)?(?:d-)?"
    r"(?P<sugar>(?:l-)?[a-z]+?)(?:opyran|ofuran)?(?P<ending>ose|osamine|uronate)"
    r"(?:[ -](?P<positions>\d(?:,\d)*)-(?P<esters>[a-z]+ate))?"
)
_KETOSE = re.compile(r"fruct|tagat|sorb|psic|ul$")


def find_anomers(names: Mapping[str, Sequence[str]], on_maps: Collection[str]) -> dict[str, str]:
    """For each form of a sugar, the id that stands for them all, judged by primary names.

    That is the form with no α or β in its name, if the maps have it, or else the first that they
    have. A sugar that is bound at its anomeric carbon, as in glucose 1-phosphate, cannot change
    its form, and is left alone.

    >>> names = {"a": ["alpha-D-Glucose"], "b": ["beta-D-Glucose"], "g": ["D-Glucose"]}
    >>> find_anomers(names, on_maps=names)
    {'a': 'g', 'b': 'g'}
    """
    forms: dict[tuple[str | None, ...], dict[str, bool]] = defaultdict(dict)
    for id, synonyms in names.items():
        found = _SUGAR.fullmatch(synonyms[0].lower()) if synonyms else None
        if found and not _is_locked(found):
            sugar = found.group("before", "sugar", "ending", "positions", "esters")
            forms[sugar][id] = bool(found["anomer"])

    same: dict[str, str] = {}
    for is_anomer in forms.values():
        ranked = sorted((is_anomer[id], id) for id in is_anomer if id in on_maps)
        if ranked and any(is_anomer.values()):
            _, chosen = ranked[0]
            same |= {id: chosen for id in is_anomer if id != chosen}
    return dict(sorted(same.items()))


def _is_locked(name: re.Match[str]) -> bool:
    anomeric_carbon = "2" if _KETOSE.search(name["sugar"]) else "1"
    bound = (name["positions"] or "").split(",") + re.findall(r"(\d)-phospho", name["before"])
    return anomeric_carbon in bound
