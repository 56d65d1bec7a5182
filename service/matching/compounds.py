"""Compound labels: KEGG and ChEBI ids, then names, with their remarks and lists."""

import re
from difflib import SequenceMatcher
from functools import cached_property

from eigenpath.matching import chemistry
from eigenpath.matching.labels import is_damaged, split_names, split_prefix
from eigenpath.matching.lookup import KeggLookup
from eigenpath.matching.names import CompoundNames
from eigenpath.matching.result import (
    DAMAGED,
    KEGG_ID,
    SEVERAL,
    UNKNOWN,
    Match,
    ambiguous,
    joined,
)

_KEGG_PREFIX = re.compile(r"|cpd|gl|dr|compound|glycan|kegg.*")
_KEGG_IDS = re.compile(r"(?:(?:cpd:)?[cgd]\d{5}[ ,;/|]*)+")
_REMARK = re.compile(r"(.+?)(?: [(\[]([^()]+(?:\([^()]*\))?)[)\]]|, ([a-z]+))")
_CHAINS = re.compile(r"\d:\d")
_NAMES_A_CHAIN = re.compile(r"(?!fatty|acyl).*(?:oyl.*|ate|acid|carnitine)")
_OMEGA = re.compile(r"(\d+):\d ?[nw]-?(\d+)")
_ANOTHER_COMPOUND = re.compile(r"\bor\b|\b(?:13c|15n|d\d+$|is$|istd|ester|ox|dimer)")
_LONGEST_NAME = 1000


class CompoundLookup(KeggLookup):
    kind = "compounds"
    number_header = re.compile("chebi", re.IGNORECASE)
    number_prefix = "chebi:"
    final = (KEGG_ID,)

    def _find_in_kegg(self, label: str, key: str) -> Match:
        if (match := self._find_id(key)) is not UNKNOWN:
            return match
        if is_damaged(key):
            return DAMAGED
        if key.isdecimal() or len(key) > _LONGEST_NAME:
            return UNKNOWN
        name = chemistry.plain(key)
        if (match := self._find_name(name, label.strip())) is not UNKNOWN:
            return match
        return joined(self._find_each(label) or [self._find_isobars(name)])

    def _find_id(self, key: str) -> Match:
        prefix, id = split_prefix(key.replace("chebi_", "chebi:"))
        if prefix == "chebi" and f"chebi:{id}" in self._xrefs:
            return Match(tuple(self._xrefs[f"chebi:{id}"]), "ChEBI id")
        if _KEGG_IDS.fullmatch(key):
            written = re.findall(r"[cgd]\d{5}", key)
        else:
            written = [id] if _KEGG_PREFIX.fullmatch(prefix) else []
        ids = [id.upper() for id in dict.fromkeys(written) if self.has(id.upper())]
        return Match(tuple(ids), KEGG_ID) if ids else UNKNOWN

    def _find_name(self, name: str, written: str = "") -> Match:
        if (match := self._names.choose(name, written)) is not UNKNOWN:
            return match
        for rewritten, how in chemistry.rewritings(name):
            if (match := self._names.choose(rewritten)) is not UNKNOWN:
                return match._replace(how=how)
        bare = chemistry.without_peak_suffix(name)
        remark = len(split_names(bare)) == 1 and _REMARK.fullmatch(bare)
        return self._find_remarked(remark[1], remark[2], remark[3]) if remark else UNKNOWN

    def _find_remarked(self, head: str, bracket: str | None, adjective: str | None) -> Match:
        """`azelate (nonanedioate)` and `glutathione, oxidized`. A remark may change the meaning."""
        remark = bracket or adjective
        for name in (f"{remark} {head}", f"{head} {remark}"):
            if (match := self._names.choose(name)) is not UNKNOWN:
                return match._replace(how="spelling")
        if not bracket or _ANOTHER_COMPOUND.search(bracket):
            return UNKNOWN
        if _CHAINS.search(bracket) and not _NAMES_A_CHAIN.fullmatch(head):
            return UNKNOWN  # one lipid is not its whole class
        outer, inner = self._find_name(head), self._names.choose(bracket)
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

    def _find_isobars(self, name: str) -> Match:
        """`A/B`, `A + B` or `isobar: A, B`. One name can have these marks, so all must match."""
        listed = re.sub(r"^isobar:? ", "", name)
        names = re.split(r" ?/ ?| \+ | or " + ("" if listed == name else "|, "), listed)
        if len(names) == 1:
            return UNKNOWN
        if ending := re.fullmatch(r"[a-z]+([- ]\d.*| [a-z]+)", names[-1]):
            # `ribulose/xylulose 5-phosphate` is about no ribulose.
            names = [each + ending[1] if each.isalpha() else each for each in names]
        parts = [self._find_name(each) for each in names]
        return UNKNOWN if UNKNOWN in parts else joined(parts)._replace(how=SEVERAL)

    @cached_property
    def _names(self) -> CompoundNames:
        return CompoundNames(self.network)
