"""Gene labels: KEGG's ids first, then NCBI's and UniProt's, then symbols, then aliases."""

import re
from collections.abc import Sequence
from functools import cached_property

from eigenpath.matching.labels import is_damaged, split_names, split_prefix
from eigenpath.matching.lookup import KeggLookup
from eigenpath.matching.result import (
    ALIAS,
    DAMAGED,
    KEGG_ID,
    SYMBOL,
    UNKNOWN,
    Match,
    joined,
    sole,
)

_NCBI = re.compile(r"ncbi.*|entrez.*|geneid")
# One gene under two ids: `TP53|7157`, `TP53 (7157)`, `ENSG00000141510_TP53`.
_SAME_GENE = re.compile(r"\|| \(|\)$|(?<=\d{11})_")
_DATE_SERIALS = range(35_000, 50_000)


class GeneLookup(KeggLookup):
    kind = "genes"
    number_header = re.compile(r"entrez|ncbi|gene.?id|kegg", re.IGNORECASE)

    def _find_in_kegg(self, label: str, key: str) -> Match:
        if (match := self._find_id(key)) is not UNKNOWN:
            return match
        if ids := self._symbols.get(key):
            same_case = [id for id in ids if self.catalogue.name(id) == label.strip()]
            return sole(same_case or ids, SYMBOL)
        punctuated = not key.isalnum()
        if punctuated and is_damaged(key):
            return DAMAGED
        if ids := self._aliases.get(key):
            return sole(ids, ALIAS)
        return self._find_composite(label.strip()) if punctuated else UNKNOWN

    def misread_numbers(self, labels: Sequence[str]) -> Match | None:
        numbers = {int(label) for label in labels if label.isdecimal() and len(label) < 12}
        if not numbers:
            return None
        if len(numbers) < len(labels) / 20 and all(each in _DATE_SERIALS for each in numbers):
            return DAMAGED
        # Row numbers hit Entrez ids too, but only as often as any number in their range does.
        ids = [int(id) for id in self._ids if id.isdecimal()]
        low, high = min(numbers), max(numbers)
        if len(numbers) < 10 or max(ids, default=0) < 10 * high:
            return None
        chance = sum(low <= id <= high for id in ids) / (high - low + 1)
        hits = len(numbers.intersection(ids)) / len(numbers)
        return UNKNOWN if hits < min(2 * chance, chance + (1 - chance) / 4) else None

    def _find_id(self, key: str) -> Match:
        if key in self._ids:
            return Match((self._ids[key],), KEGG_ID)
        if key.isalnum() and not self._xrefs:  # nothing to strip, and nowhere else to look
            return UNKNOWN
        prefix, id = split_prefix(key.removeprefix("ec ").removesuffix("_mrna"))
        if prefix in ("", self.network.organism, "ec", "ko", "kegg") and id in self._ids:
            return Match((self._ids[id],), KEGG_ID)
        if id.isdecimal() and (not prefix or _NCBI.fullmatch(prefix)):
            # Where KEGG's ids are numbers they are NCBI's, with or without a table that says so.
            own = [self._ids[id]] if id in self._ids else []
            ids, how = self._xrefs.get(f"ncbi-geneid:{id}", own), "NCBI id"
        elif self._xrefs and prefix in ("", "up", "uniprot", "uniprotkb"):
            ids, how = self._xrefs.get(f"up:{id.partition('-')[0]}", []), "UniProt id"
        else:
            return UNKNOWN
        return Match(tuple(ids), how) if ids else UNKNOWN

    def _find_composite(self, label: str) -> Match:
        if len(names := _SAME_GENE.split(label)) > 1:
            parts = [self.find(name) for name in names]
            return joined([part for part in parts if part.ids and part.how != ALIAS] or parts)
        names = [name.strip() for part in split_names(label) for name in part.split(",")]
        if names == [label] or any(" " in name for name in names):  # a description
            return UNKNOWN
        return joined([self.find(name) for name in names] or [UNKNOWN])

    @cached_property
    def _ids(self) -> dict[str, str]:
        ids = {id.casefold(): id for id in (*self.catalogue.names, *self.drawn)}
        # R writes YAL067W-A as YAL067W.A.
        return {key.replace("-", "."): id for key, id in ids.items() if "-" in key} | ids

    @cached_property
    def _symbols(self) -> dict[str, list[str]]:
        return self._index(slice(1))

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        return self._index(slice(1, None))

    def _index(self, which: slice) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for id, names in self.catalogue.names.items():
            for name in names[which]:
                if not name.isdecimal():
                    index.setdefault(name.casefold(), []).append(id)
        return index
