"""A constraint-based model as its file gives it, before it becomes a network."""

from dataclasses import dataclass, field


@dataclass
class Species:
    """A compound in one compartment."""

    name: str
    compartment: str
    formula: str = ""
    xrefs: list[str] = field(default_factory=list)
    boundary: bool = False
    """Whether it stands for the world outside the model."""


@dataclass
class Gene:
    names: list[str] = field(default_factory=list)
    xrefs: list[str] = field(default_factory=list)
    description: str = ""


@dataclass
class Reaction:
    name: str
    substrates: dict[str, float]
    """Stoichiometry by species, as for `products`."""
    products: dict[str, float]
    bounds: tuple[float, float]
    """The lowest and the highest flux."""
    genes: list[str] = field(default_factory=list)
    rule: str = ""
    sbo_term: str = ""
    objective: bool = False
    xrefs: list[str] = field(default_factory=list)


@dataclass
class Group:
    name: str
    reactions: list[str]


@dataclass
class Model:
    """Every table is keyed by the model's own ids."""

    id: str
    name: str
    compartments: dict[str, str]
    species: dict[str, Species]
    genes: dict[str, Gene]
    reactions: dict[str, Reaction]
    groups: dict[str, Group]
    taxon: int | None = None
    citation: str = ""
