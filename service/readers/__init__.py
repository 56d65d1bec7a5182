"""The files that people have, read as they were saved; and tables and sets written back."""

from eigenpath.readers.experiment import Experiment, read_experiment, set_aside
from eigenpath.readers.lists import read_id_map, read_list, read_records
from eigenpath.readers.parsing import Source
from eigenpath.readers.ranking import Ranking, read_ranking
from eigenpath.readers.sets import read_sets, write_sets
from eigenpath.readers.writing import write_table

__all__ = [
    "Experiment",
    "Ranking",
    "Source",
    "read_experiment",
    "read_id_map",
    "read_list",
    "read_ranking",
    "read_records",
    "read_sets",
    "set_aside",
    "write_sets",
    "write_table",
]
