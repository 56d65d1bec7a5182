"""A row's label, the columns beside it and the id map are weighed against one another."""

from collections import defaultdict

import pandas as pd

from eigenpath.matching.columns import readable, text_columns
from eigenpath.matching.id_map import IdMap
from eigenpath.matching.labels import fold
from eigenpath.matching.lookup import Lookup
from eigenpath.matching.result import ALIAS, MEMBER, UNKNOWN, Match, ambiguous, damage_note


class Evidence:
    """A label that is an id stands. An id column beats the id map, and that beats a name."""

    def __init__(self, labels: list[str], lookup: Lookup) -> None:
        self.labels, self.lookup = labels, lookup
        self.notes: list[str] = []
        own = {label: lookup.find(label) for label in dict.fromkeys(labels)}
        if (misread := lookup.misread_numbers(labels)) is not None:
            own |= {label: misread for label in own if label.isdecimal()}
        if misread is UNKNOWN:
            self.notes.append("The labels look like row numbers, and were not read as Entrez ids.")
        self.matches = [own[label] for label in labels]

    def add(self, annotations: pd.DataFrame | None, id_map: pd.DataFrame | None) -> None:
        if annotations is None and id_map is None:
            return
        own = self.matches.copy()
        rows = [row for row, match in enumerate(own) if match.how not in self.lookup.final]
        if not rows:
            return
        columns = text_columns(annotations)
        beside = readable(columns, self.lookup)
        mapper = None if id_map is None else IdMap(id_map, self.lookup)

        if mapper:
            self._map(mapper, self.labels, rows, "id map")
        for header, cells, _ in reversed([each for each in beside if each.holds_ids]):
            for row in rows:  # the best column speaks last
                self._take(row, self.lookup.find(cells[row]), f"{header} column")
        for header, cells, _ in [each for each in beside if not each.holds_ids]:
            for row in self._gaps(rows):
                self._take(row, self.lookup.find(cells[row]), f"{header} column")
        if mapper:
            for header, cells, _ in columns:
                numbered = self.lookup.number_header.search(header)
                gaps = [row for row in self._gaps(rows) if numbered or not cells[row].isdecimal()]
                self._map(mapper, cells, gaps, f"id map of {header}")
            self.notes.append(
                f"The id map was read {', and '.join(mapper.routes)}."
                if mapper.routes
                else "The id map was not used: it links none of the table's ids to a known one."
            )
            if mapper.damaged:
                self.notes.append(damage_note(mapper.damaged, "the id map"))

        for row in rows:  # whatever else a row is, it stays in the sets that name it
            label, match = self.labels[row], self.matches[row]
            if label in self.lookup.known and match.ids != own[row].ids and label not in match.ids:
                self.matches[row] = match._replace(ids=(*match.ids, label))

    def withdraw_doubtful_aliases(self) -> None:
        """If another row is that gene too, an alias is probably the old name of a different one."""
        rows = [row for row, match in enumerate(self.matches) if match.how.endswith(ALIAS)]
        claims: dict[str, set[str]] = defaultdict(set)
        for label, match in zip(self.labels, self.matches, strict=True):
            if len(match.ids) == 1:
                # Several probe sets may reach a gene by one alias, which is then one claim.
                claims[match.ids[0]].add(fold(label) if match.how == ALIAS else match.how)
        for row in rows:
            label, ids = self.labels[row], self.matches[row].ids
            if any(len(claims[id]) > 1 for id in ids):
                self.matches[row] = (
                    Match((label,), MEMBER, ids)
                    if label in self.lookup.known
                    else ambiguous(ids, "alias of a gene that has another row")
                )

    def _gaps(self, rows: list[int]) -> list[int]:
        return [row for row in rows if not self.matches[row].ids]

    def _map(self, mapper: IdMap, cells: list[str], rows: list[int], how: str) -> None:
        mapped = mapper.translate({cells[row] for row in rows})
        for row in rows:
            if cells[row] in mapped:
                self._take(row, mapped[cells[row]], how)

    def _take(self, row: int, match: Match, how: str) -> None:
        present = self.matches[row]
        if not match.ids:
            return
        considered = present.ids and set(match.ids) <= set(present.candidates)
        if considered and self.lookup.targets.isdisjoint(match.ids):
            return  # the generic entry of a name that has found its isomer in the network
        passed_over = {*present.ids, *present.candidates, *match.candidates}.difference(match.ids)
        how += f", {ALIAS}" if match.how == ALIAS else ""
        self.matches[row] = Match(match.ids, how, tuple(sorted(passed_over)))
