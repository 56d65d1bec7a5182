"""The compound that a name means, with the network to choose among homonyms and stereoisomers."""

from collections.abc import Sequence
from enum import IntEnum

from eigenpath.loader.network import Network
from eigenpath.matching import chemistry
from eigenpath.matching.result import UNKNOWN, Match, ambiguous


class _Distance(IntEnum):
    """How far one of KEGG's names is from the name given."""

    NAME = 0
    ACID_OR_SALT_FORM = 1
    SPELLING = 2
    STEREOISOMER = 3
    ANOMER = 4
    NAME_WITHOUT_STEREO_PREFIX = 5

    @property
    def how(self) -> str:
        return self.name.lower().replace("_", " ")


_ISOMERS = (_Distance.STEREOISOMER, _Distance.ANOMER)


class CompoundNames:
    def __init__(self, network: Network) -> None:
        self._names = network.catalogues["compounds"].names
        self._maps = network.nodes["compounds"]
        self._reacting = {compound for compound, _ in network.links("compounds")}
        ids = [id for id, names in self._names.items() for _ in names]
        plain = [chemistry.plain(name) for names in self._names.values() for name in names]
        self._by_skeleton: dict[str, list[tuple[str, str]]] = {}
        for id, name, key in zip(ids, plain, chemistry.skeletons(plain), strict=False):
            self._by_skeleton.setdefault(key, []).append((id, name))

    def choose(self, name: str, written: str = "") -> Match:
        """Look up a plain name. What reacts beats what is drawn, and that beats the closer name."""
        found = self._candidates(name)
        if len(written) < 5:  # CO is not Co
            found = {id: found[id] for id in found if written in self._names[id]} or found
        if not found:
            return UNKNOWN
        # KEGG files some compounds a second time, as glycans or drugs.
        ranks = {
            id: (id in self._reacting, id in self._maps, id[0] not in "GD", -found[id])
            for id in found
        }
        best = [id for id in found if ranks[id] == max(ranks.values())]
        if len(best) > 1 and found[best[0]] in _ISOMERS:
            generic = [id for id in found if found[id] < _Distance.STEREOISOMER]
            best = self._usual_isomer(best) or [id for id in generic if id in self._maps] or best
        distance = found[best[0]]
        if len(best) > 1:
            return ambiguous(found, distance.how)
        in_network = distance in _ISOMERS and best[0] in self._maps
        how = distance.how + (" in the network" if in_network else "")
        return Match((best[0],), how, tuple(sorted(found.keys() - best)))

    def _candidates(self, name: str) -> dict[str, _Distance]:
        [skeleton] = chemistry.skeletons([name])
        entries = self._by_skeleton.get(skeleton, [])
        spelling, *spellings = chemistry.spellings([name, *(other for _, other in entries)])
        wanted = chemistry.configuration(name)
        unusual = {chemistry.unusual_form(skeleton)}
        found: dict[str, _Distance] = {}
        for (id, other), other_spelling in zip(entries, spellings, strict=True):
            offered = chemistry.configuration(other)
            if other == name:
                distance = _Distance.NAME
            elif other_spelling == spelling:
                same_form = ("acid" in name) == ("acid" in other)
                distance = _Distance.SPELLING if same_form else _Distance.ACID_OR_SALT_FORM
            elif wanted <= offered and offered - wanted != unusual:
                anomer = {"alpha", "beta"} & (offered - wanted)
                distance = _Distance.ANOMER if anomer else _Distance.STEREOISOMER
            else:
                continue
            found[id] = min(distance, found.get(id, distance))
        # `L-anserine` is anserine, provided that KEGG tells no forms of it apart.
        only_form = len({id for id, _ in entries}) == 1 and set(spellings) == {skeleton}
        if not found and only_form and wanted in ({"d"}, {"l"}) and wanted != unusual:
            return {entries[0][0]: _Distance.NAME_WITHOUT_STEREO_PREFIX}
        return found

    def _usual_isomer(self, ids: Sequence[str]) -> list[str]:
        """The isomer that is on at least twice as many maps as any other, if there is one."""
        maps = {id: len(self._maps.get(id, ())) for id in ids}
        leading = [id for id in ids if 2 * maps[id] > max(maps.values())]
        return leading if len(leading) == 1 else []
