"""The compound that a name means, with the network to choose among homonyms and stereoisomers."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from functools import cached_property

from eigenpath.loader.network import SIDES, Network
from eigenpath.matching import chemistry
from eigenpath.matching.assignment import UNKNOWN, Assignment, ambiguous, chosen, sole


class _Distance(IntEnum):
    """How far one of the catalogue's names is from the name given."""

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
_OPPOSITES = {"d": {"l"}, "l": {"d"}, "trans": {"cis", "z"}}


class CompoundNames:
    def __init__(self, network: Network, *, published: bool) -> None:
        self._published = published
        self._same = {} if published else network.same_compound
        self._names = network.catalogues["compounds"].names
        self._maps = network.nodes["compounds"]
        # Currency compounds react too, so these are the edges and not the links.
        self.reacting = {self._same.get(id, id) for side in SIDES for id, _ in network.edges[side]}

    def choose(self, name: str, written: str = "") -> Assignment:
        """Look up a plain name, or else its everyday synonyms."""
        found = self._choose(name, written)
        if found.ids or self._published:
            return found
        for synonym in chemistry.everyday_synonyms(name):
            if (other := self._choose(synonym)).ids:
                return other._replace(how="everyday name")
        return found

    def choose_among(self, ids: Collection[str], how: str) -> Assignment:
        """The one compound that is meant, of those that share another database's id."""
        found = {self._same.get(id, id): _Distance.NAME for id in ids}
        best = self._best(found)
        if len(best) > 1:
            best = self._usual(best)
        return chosen(best, found, how) if best else ambiguous(found, how)

    def expand_initials(self, name: str) -> Assignment:
        """The reacting compound that a plain name such as `5-hiaa` abbreviates."""
        return sole(self._by_initials.get(name, []), "initials")

    def are_isomers(self, first: str, second: str) -> bool:
        """Whether two compounds have a name in common, but for its stereo descriptors."""
        return not set(self._skeletons(first)).isdisjoint(self._skeletons(second))

    def _choose(self, name: str, written: str = "") -> Assignment:
        """What reacts beats what is on a map, and that beats the closer name."""
        [skeleton] = chemistry.skeletons([name])
        found = self._candidates(name, skeleton)
        if len(written) < 5:  # CO is not Co
            found = {id: found[id] for id in found if written in self._names.get(id, ())} or found
        if not found:
            return UNKNOWN
        best = self._best(found)
        if len(best) > 1 and found[best[0]] in _ISOMERS:
            generic = [id for id in found if found[id] < _Distance.STEREOISOMER]
            best = self._usual(best) or [id for id in generic if id in self._maps] or best
        distance = found[best[0]]
        if len(best) > 1:
            return ambiguous(found, distance.how)
        in_network = distance in _ISOMERS and best[0] in self._maps
        how = distance.how + (" in the network" if in_network else "")
        return chosen(best, found, how)._replace(synonym=self._synonym(best[0], skeleton))

    def _best(self, found: Mapping[str, _Distance]) -> list[str]:
        def rank(id: str) -> tuple[bool, bool, bool, int]:
            # KEGG files some compounds a second time, as glycans or drugs.
            is_second_entry = id[0] in "GD" and id[1:].isdecimal()
            return id in self.reacting, id in self._maps, not is_second_entry, -found[id]

        highest = max(map(rank, found))
        return [id for id in found if rank(id) == highest]

    def _candidates(self, name: str, skeleton: str) -> dict[str, _Distance]:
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
        if found or len(wanted) != 1 or wanted == unusual:
            return found
        unprefixed = self._unprefixed(wanted.pop(), entries)
        return dict.fromkeys(unprefixed, _Distance.NAME_WITHOUT_STEREO_PREFIX)

    def _unprefixed(self, form: str, entries: Sequence[tuple[str, str]]) -> set[str]:
        """`L-anserine` is anserine, unless the catalogue says that anserine is another form."""
        ids = {id for id, _ in entries}
        prefixed = {id for id, name in entries if chemistry.configuration(name)}
        if self._published:
            return ids if len(ids) == 1 and not prefixed and form in ("d", "l") else set()
        if form not in _OPPOSITES:
            return set()
        return {
            id
            for id in ids - prefixed
            if not any(
                _OPPOSITES[form] & chemistry.configuration(chemistry.plain(name))
                for name in self._names.get(id, ())
            )
        }

    def _usual(self, ids: Sequence[str]) -> list[str]:
        """The compound that is on at least twice as many maps as any other, if there is one."""
        maps = {id: len(self._maps.get(id, ())) for id in ids}
        leading = [id for id in ids if 2 * maps[id] > max(maps.values())]
        return leading if len(leading) == 1 else []

    def _synonym(self, id: str, skeleton: str) -> int | None:
        skeletons = self._skeletons(id)
        return skeletons.index(skeleton) if skeleton in skeletons else None

    def _skeletons(self, id: str) -> list[str]:
        return chemistry.skeletons([chemistry.plain(name) for name in self._names.get(id) or [id]])

    @cached_property
    def _by_skeleton(self) -> dict[str, list[tuple[str, str]]]:
        """Each id and plain name, by the key that stereoisomers share."""
        named = [(id, name) for id, names in self._names.items() for name in names]
        if not self._published:
            shortened = ((id, name, chemistry.without_formula(name)) for id, name in named)
            named += [(id, short) for id, name, short in shortened if short != name]
        ids = [self._same.get(id, id) for id, _ in named]
        plain = [chemistry.plain(name) for _, name in named]
        entries = defaultdict(list)
        for id, name, key in zip(ids, plain, chemistry.skeletons(plain), strict=False):
            entries[key].append((id, name))
        return entries

    @cached_property
    def _by_initials(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for id in self.reacting:
            for name in self._names.get(id, ()):
                for initials in chemistry.initials(chemistry.plain(name)):
                    ids[initials].append(id)
        return ids
