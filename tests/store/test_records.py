import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.results.record import Request
from eigenpath.store.runs import same_request
from eigenpath.store.tables import sets_from_json, sets_to_json, table_from_json, table_to_json


def request(parameters, given, **changes):
    usual = {
        "kind": "metabolites",
        "inputs": {"table": {"file": "a.tsv", "sha256": "1"}},
        "collection": "pathways-compounds-01",
    }
    return Request(parameters=parameters, given=given, **usual | changes)


STORED = request({"case": "a", "select": "loadings", "dropped": 1}, ["case"], version="0.1.0")


@pytest.mark.parametrize(
    ("asked", "same"),
    [
        (request({"case": "a", "select": None, "added": 1}, ["case"]), True),
        (request({"case": "a", "select": "loadings"}, ["case", "select"]), True),
        (request({"case": "a"}, ["case"], collection="pathways-compounds-01-v2"), True),
        (request({"case": "a"}, ["case"], inputs={"table": {"file": "b", "sha256": "1"}}), True),
        (request({"case": "a"}, ["case"], inputs={"table": {"file": "a", "sha256": "2"}}), False),
        (request({"case": "a"}, ["case"], collection="step-compounds-01"), False),
        (request({"case": "a", "added": 2}, ["case", "added"]), False),
        (request({"case": None}, []), False),
    ],
)
def test_a_request_is_the_same_whatever_the_version_and_its_defaults(asked, same):
    assert same_request(STORED, asked) is same


ROW = st.tuples(st.floats(), st.integers(-(2**63), 2**63 - 1), st.booleans(), st.lists(st.text()))


@given(st.dictionaries(st.text(), ROW, min_size=1), st.sampled_from(["id", None]))
def test_a_table_comes_back_exactly(rows, index_name):
    table = pd.DataFrame(rows.values(), pd.Index(rows, name=index_name), ["a", "b", "c", "members"])
    restored = table_from_json(table_to_json(table).decode())
    pd.testing.assert_frame_equal(restored, table, check_exact=True)


@given(st.dictionaries(st.text(), st.frozensets(st.text())))
def test_sets_come_back_in_their_order(sets):
    assert list(sets_from_json(sets_to_json(sets).decode()).items()) == list(sets.items())


def test_numpy_values_inside_cells_are_stored():
    table = pd.DataFrame({"ids": [np.array(["a"]), [np.int64(1)]]})
    assert table_from_json(table_to_json(table).decode())["ids"].tolist() == [["a"], [1]]
