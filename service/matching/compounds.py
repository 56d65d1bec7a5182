"""Compound labels: KEGG and ChEBI ids, then names, with the network to choose between isomers."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from functools import cached_property

from eigenpath.matching import chemistry
from eigenpath.matching.labels import BLANKS, fold, is_damaged, split_names, split_prefix
from eigenpath.matching.lookup import KeggLookup
from eigenpath.matching.result import (
    DAMAGED,
    KEGG_ID,
    NO_ID,
    SEVERAL,
    UNKNOWN,
    Match,
    ambiguous,
    joined,
)

_KEGG_PREFIX = re.compile(r"|cpd|gl|dr|compound|glycan|kegg.*")
_KEGG_IDS = re.compile(r"(?:(?:cpd:)?[cgd]\d{5}[ ,;/|]*)+")
_REMARK = re.compile(r"(.+?)(?: [(\[]([^()]+(?:\([^()]*\))?)[)\]]|, ([a-z]+))\**")
_CHAINS = re.compile(r"\d:\d")
_NAMES_A_CHAIN = re.compile(r"(?!fatty|acyl).*(?:oyl.*|ate|acid|carnitine)")
_OMEGA = re.compile(r"(\d+):\d ?[nw]-?(\d+)")
_ANOTHER_COMPOUND = re.compile(r"\bor\b|\b(?:13c|15n|d\d+$|is$|istd|ester|ox|dimer)")
_LONGEST_NAME = 1000


class CompoundLookup(KeggLookup):
    kind = "compounds"
    number_header = re.compile("chebi", re.IGNORECASE)
    number_prefix = "chebi:"

    def find(self, label: str) -> Match:
        if (match := self.find_id(label)) is not UNKNOWN:
            return match
        key = fold(label)
        if key in BLANKS:
            return NO_ID
        if is_damaged(key):
            return DAMAGED
        if len(label) <= _LONGEST_NAME and not key.isdecimal():
            match = self._find_name(chemistry.plain(key), label.strip())
        if match is UNKNOWN:
            match = joined(self._find_each(label) or [self._find_isobars(key)])
        return match if match.ids or not (member := self._find_member(key)).ids else member

    def find_id(self, label: str) -> Match:
        if self.has(label):
            return Match((label,), KEGG_ID)
        key = fold(label)
        prefix, id = split_prefix(key.replace("chebi_", "chebi:"))
        if prefix == "chebi" and f"chebi:{id}" in self._xrefs:
            return Match(tuple(self._xrefs[f"chebi:{id}"]), "ChEBI id")
        listed = re.findall(r"[cgd]\d{5}", key) if _KEGG_IDS.fullmatch(key) else []
        ids = [id.upper() for id in listed or ([id] if _KEGG_PREFIX.fullmatch(prefix) else [])]
        ids = [id for id in dict.fromkeys(ids) if self.has(id)]
        return Match(tuple(ids), KEGG_ID) if ids else UNKNOWN

    def _find_name(self, name: str, written: str = "") -> Match:
        if (match := self._choose(name, written)) is not UNKNOWN:
            return match
        bare = name
        for rewritten, how in chemistry.rewritings(name):
            if (match := self._choose(rewritten)) is not UNKNOWN:
                return match._replace(how=how)
            bare = rewritten if bare is name and "suffix" in how else bare
        remark = len(split_names(bare)) == 1 and _REMARK.fullmatch(bare)
        return self._find_remarked(remark[1], remark[2], remark[3]) if remark else UNKNOWN

    def _find_remarked(self, head: str, bracket: str | None, adjective: str | None) -> Match:
        """`azelate (nonanedioate)` and `glutathione, oxidized`. A remark may change the meaning."""
        remark = bracket or adjective
        for name in (f"{remark} {head}", f"{head} {remark}"):
            if (match := self._choose(name)) is not UNKNOWN:
                return match._replace(how="spelling")
        if not bracket or _ANOTHER_COMPOUND.search(bracket):
            return UNKNOWN
        if _CHAINS.search(bracket) and not _NAMES_A_CHAIN.fullmatch(head):
            return UNKNOWN  # one lipid is not its whole class
        outer, inner = self._find_name(head), self._choose(bracket)
        if inner.ids and inner.ids != outer.ids:
            names = [chemistry.plain(name) for name in self.catalogue.names[inner.ids[0]]]
            if any(head in name or SequenceMatcher(a=head, b=name).ratio() > 0.8 for name in names):
                return Match(inner.ids, "name in brackets", outer.ids)
            if outer.ids and len(bracket) > 5:  # a short one is some lab's abbreviation
                return ambiguous(outer.ids + inner.ids, "name in brackets")
        if outer is UNKNOWN or (outer.ids and self._has_other_omega(outer.ids[0], bracket)):
            return UNKNOWN
        return outer._replace(how="name before brackets")

    def _has_other_omega(self, id: str, remark: str) -> bool:
        """Whether a fatty acid's last double bond is not where `22:5n6` says."""
        omega = _OMEGA.search(remark)
        bonds = re.findall(r"(\d+)[ZE]\)", " ".join(self.catalogue.names[id]))
        return bool(omega and bonds and str(int(omega[1]) - int(omega[2])) not in bonds)

    def _find_isobars(self, key: str) -> Match:
        """`A/B`, `A + B` and `isobar: A, B`. These marks also occur within names: all must match."""
        listed = re.sub(r"^isobar:? ", "", key)
        names = re.split(r" ?/ ?| \+ | or " + ("" if listed == key else "|, "), listed)
        if not 1 < len(names) < 10 or len(key) > _LONGEST_NAME:
            return UNKNOWN
        if ending := re.fullmatch(r"[a-z]+([- ]\d.*| [a-z]+)", names[-1]):
            # `ribulose/xylulose 5-phosphate` is about no ribulose.
            names = [name + ending[1] if name.isalpha() else name for name in names]
        parts = [self._find_name(chemistry.plain(name)) for name in names]
        return UNKNOWN if UNKNOWN in parts else joined(parts)._replace(how=SEVERAL)

    def _choose(self, name: str, written: str = "") -> Match:
        """Among the compounds of this name and their stereoisomers, the one that the network has."""
        hows = self._candidates(name)
        if len(written) < 5:  # CO is not Co
            same_case = [id for id in hows if written in self.catalogue.names[id]]
            hows = {id: hows[id] for id in same_case} or hows
        if not hows:
            return UNKNOWN
        ranks = {id: (id in self._reacting, id in self.drawn, -hows[id]) for id in hows}
        best = [id for id in hows if ranks[id] == max(ranks.values())]
        if len(best) > 1 and hows[best[0]] == _ISOMER:
            best = self._usual_isomer(best)
        if len(best) > 1:
            return ambiguous(hows, _HOWS[hows[best[0]]])
        how = _HOWS[hows[best[0]]]
        if hows[best[0]] == _ISOMER and best[0] in self.drawn:
            how += " in the network"
        return Match((best[0],), how, tuple(sorted(hows.keys() - best)))

    def _candidates(self, name: str) -> dict[str, int]:
        """The compounds that the name could mean, and how far each is from its letter."""
        [skeleton] = chemistry.skeletons([name])
        entries = self._index.get(skeleton, [])
        spelling, *others = chemistry.spellings([name, *(other for _, other in entries)])
        wanted = chemistry.configuration(name)
        # By convention an amino acid with no prefix is the L form.
        unwanted = {"d"} - wanted if skeleton.endswith(chemistry.AMINO_ACIDS) else set()
        hows: dict[str, int] = {}
        for (id, other), other_spelling in zip(entries, others, strict=True):
            offered = chemistry.configuration(other)
            if other == name:
                how = _NAME
            elif other_spelling == spelling:
                how = _ACID if ("acid" in name) != ("acid" in other) else _SPELLING
            elif wanted <= offered and not unwanted & offered:
                how = _ISOMER
            else:
                continue
            hows[id] = min(how, hows.get(id, how))
        return hows

    def _usual_isomer(self, ids: Collection[str]) -> list[str]:
        """The isomer on at least twice as many maps as any other, or else all of them."""
        maps = {id: len(self.drawn.get(id, ())) for id in ids}
        return [id for id in ids if 2 * maps[id] > max(maps.values())] or list(ids)

    @cached_property
    def _reacting(self) -> set[str]:
        return {compound for compound, _ in self.network.links("compounds")}

    @cached_property
    def _index(self) -> dict[str, list[tuple[str, str]]]:
        """Every (id, plain name), under the key that stereoisomers share."""
        entries = [
            (id, chemistry.plain(name))
            for id, names in self.catalogue.names.items()
            for name in names
        ]
        index: dict[str, list[tuple[str, str]]] = {}
        for key, entry in zip(
            chemistry.skeletons([name for _, name in entries]), entries, strict=False
        ):
            index.setdefault(key, []).append(entry)
        return index


_NAME, _ACID, _SPELLING, _ISOMER = range(4)
_HOWS = ("name", "acid or salt form", "spelling", "stereoisomer")
