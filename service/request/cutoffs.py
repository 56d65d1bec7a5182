"""Every level at which a run makes a call. The run's record saves them."""

from pydantic import BaseModel, ConfigDict


class Cutoffs(BaseModel):
    # A stored run may name levels that a later version has dropped.
    model_config = ConfigDict(frozen=True, extra="allow")

    fdr: float = 0.1
    """The false discovery rate at which genes and metabolites are called. `--fdr` sets it."""
    region_q: float = 0.05
    """A region is reported at this q, which allows for the search."""
    set_q: float = 0.05
    """A set has changed at this q."""
    stands_out_p: float = 0.05
    """A set stands out from random sets of its size at this p."""
    loading_p: float = 0.05
    """A loading, or a component's association with the phenotype, counts below this p."""
    driver_q: float = 0.1
    """In the 2012 paper's recipe, a gene drives the leading sets at this Holm-adjusted p."""
