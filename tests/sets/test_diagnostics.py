import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from eigenpath.sets.diagnostics import _path_lengths


@given(st.integers(2, 150), st.integers(0, 1000))
def test_path_lengths_are_dijkstras(size, seed):
    generator = np.random.default_rng(seed)
    others = (np.arange(size) + generator.integers(1, size, size)) % size
    half = sparse.csr_array((np.ones(size), (np.arange(size), others)), shape=(size, size))
    neighbours = sparse.csr_array(half + half.T)
    sources = generator.permutation(size)[: generator.integers(size)]
    expected = shortest_path(neighbours, unweighted=True)[np.ix_(sources, sources)]
    assert np.array_equal(_path_lengths(neighbours, sources), np.nan_to_num(expected, posinf=0))
