"""A `Model` becomes a `Network`: compounds merged across compartments, and currency flagged."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from eigenpath.loader.anomers import find_anomers
from eigenpath.loader.models.compounds import Compound, merge_species
from eigenpath.loader.models.currency import Chemistry, Cofactors, currency_compounds
from eigenpath.loader.models.model import Group, Model, Reaction
from eigenpath.loader.models.pairs import main_pairs
from eigenpath.loader.network import KINDS, ROLES, Catalogue, Kind, Link, Network, Pathway, Role

UNGROUPED = "ungrouped"
MOST_COMPOUNDS = 10
"""A reaction with more than this on one side, currency aside, is a pool or a polymer."""
# Encapsulating process, exchange, demand, biomass, ATP maintenance and sink.
_PSEUDO_SBO_TERMS = {f"SBO:0000{number}" for number in (395, 627, 628, 629, 630, 632)}
_PSEUDO_NAME = re.compile(r"biomass|pseudo.?reaction|\b(pool|growth|slime)\b", re.IGNORECASE)
_PSEUDO_GROUP = re.compile(r"biomass|\b(pool|artificial|pseudo).?reactions?\b", re.IGNORECASE)


def build_network(model: Model, organism: str) -> Network:
    compounds = merge_species(model)
    compound_of = {species: id for id, each in compounds.items() for species in each.species}
    currency = currency_compounds(compounds)
    reactions = {id: _merged(each, model, compound_of) for id, each in model.reactions.items()}
    groups = _all_groups(model)
    maps: dict[str, list[str]] = {id: [] for id in sorted(reactions)}
    for group, members in sorted(groups.items()):
        for id in set(members.reactions):
            maps[id].append(group)
    pseudo = {
        id
        for id, reaction in reactions.items()
        if _is_pseudo(id, reaction, currency)
        or all(_PSEUDO_GROUP.search(groups[group].name) for group in maps[id])
    }

    edges: dict[Role, dict[Link, list[str]]] = {role: {} for role in ROLES}
    for id, reaction in sorted(reactions.items()):
        ends = reaction.genes, reaction.substrates, reaction.products
        for role, others in zip(ROLES, ends, strict=True):
            edges[role].update(((other, id), maps[id]) for other in sorted(others))
    currency_links = _currency_links(reactions, pseudo, compounds, currency)
    nodes: dict[Kind, dict[str, list[str]]] = {
        "genes": _pathways_of(model.genes, edges["CATALYZES"], maps),
        "reactions": maps,
        "compounds": _pathways_of(
            compounds, {*edges["SUBSTRATE_OF"], *edges["PRODUCES"]} - currency_links, maps
        ),
    }

    catalogues = _catalogues(model, compounds, reactions)
    network = Network(
        organism=organism,
        pathways={
            id: Pathway(id, each.name.strip(), metabolic=not pseudo.issuperset(each.reactions))
            for id, each in sorted(groups.items())
        },
        nodes=nodes,
        edges=edges,
        reversible=frozenset(id for id, each in reactions.items() if each.bounds[0] < 0),
        catalogues={kind: _primary_names(catalogues[kind]) for kind in KINDS},
        same_compound=find_anomers(catalogues["compounds"].names, nodes["compounds"]),
        currency=currency,
        currency_links=currency_links,
        compartments={id: _compartments(each, model) for id, each in model.reactions.items()},
        gene_rules={id: each.rule for id, each in reactions.items() if each.rule},
        main_pairs=_main_pairs(reactions, currency_links, compounds),
    )
    # Aliases and other databases' ids may come from tables beside the model, so they do not count.
    return replace(network.with_fingerprint(), catalogues=catalogues)


def _merged(reaction: Reaction, model: Model, compound_of: Mapping[str, str]) -> Reaction:
    """The reaction between compounds, and turned round if it can only run backwards."""
    sides = []
    for side in (reaction.substrates, reaction.products):
        amounts: dict[str, float] = defaultdict(float)
        for species, amount in side.items():
            if not model.species[species].boundary:
                amounts[compound_of[species]] += amount
        sides.append(amounts)
    lowest, highest = reaction.bounds
    if lowest < 0 and highest <= 0 and all(sides):
        return replace(reaction, substrates=sides[1], products=sides[0], bounds=(-highest, -lowest))
    return replace(reaction, substrates=sides[0], products=sides[1])


def _all_groups(model: Model) -> dict[str, Group]:
    """The model's groups, and one more for the reactions that are in none."""
    grouped = {id for group in model.groups.values() for id in group.reactions}
    rest = [id for id in model.reactions if id not in grouped]
    if not rest:
        return model.groups
    name = "Other reactions" if model.groups else "Metabolism"
    own = model.groups.get(UNGROUPED, Group(name, []))
    return model.groups | {UNGROUPED: Group(own.name, own.reactions + rest)}


def _pathways_of(
    ids: Iterable[str], links: Iterable[Link], maps: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """A gene or compound is in the pathways of the reactions that it is linked to."""
    pathways = defaultdict(set)
    for id, reaction in links:
        pathways[id].update(maps[reaction])
    return {id: sorted(pathways[id]) for id in sorted(ids)}


def _is_pseudo(id: str, reaction: Reaction, currency: frozenset[str]) -> bool:
    """Whether it is the model's bookkeeping: an exchange, biomass or pool reaction."""
    sides = reaction.substrates, reaction.products
    most = max(len(side.keys() - currency) for side in sides)
    if not all(sides) or most > MOST_COMPOUNDS or reaction.sbo_term in _PSEUDO_SBO_TERMS:
        return True
    if reaction.genes:
        return False
    mixture = most > 2 and any(amount % 1 for side in sides for amount in side.values())
    return mixture or reaction.objective or bool(_PSEUDO_NAME.search(f"{id} {reaction.name}"))


def _currency_links(
    reactions: Mapping[str, Reaction],
    pseudo: set[str],
    compounds: Mapping[str, Compound],
    currency: frozenset[str],
) -> frozenset[Link]:
    chemistry = {
        id: Chemistry(
            frozenset(each.substrates.keys() - each.products.keys()),
            frozenset(each.products.keys() - each.substrates.keys()),
            frozenset(each.genes),
        )
        for id, each in reactions.items()
        if id not in pseudo
    }
    cofactors = Cofactors(chemistry.values(), compounds, currency)
    links: set[Link] = set()
    for id, reaction in reactions.items():
        involved = {*reaction.substrates, *reaction.products}
        # With the compartments merged, a transport says something only about its genes.
        if id in pseudo or (
            not reaction.genes and (chemistry[id].substrates | chemistry[id].products) <= currency
        ):
            unlinked = involved
        else:
            unlinked = (involved & currency) | cofactors.of(chemistry[id])
        links.update((compound, id) for compound in unlinked)
    return frozenset(links)


def _main_pairs(
    reactions: Mapping[str, Reaction],
    currency_links: frozenset[Link],
    compounds: Mapping[str, Compound],
) -> dict[str, list[list[str]]]:
    found = {}
    for id, reaction in reactions.items():
        changed = reaction.substrates.keys() ^ reaction.products.keys()
        linked = {compound for compound in changed if (compound, id) not in currency_links}
        substrates = linked.intersection(reaction.substrates)
        if pairs := main_pairs(substrates, linked - substrates, compounds):
            found[id] = pairs
    return found


def _compartments(reaction: Reaction, model: Model) -> list[str]:
    ids = {model.species[id].compartment for id in (*reaction.substrates, *reaction.products)}
    return sorted(model.compartments.get(id, id) for id in ids)


def _catalogues(
    model: Model, compounds: Mapping[str, Compound], reactions: Mapping[str, Reaction]
) -> dict[Kind, Catalogue]:
    return {
        "genes": Catalogue(
            {id: list(dict.fromkeys(each.names)) for id, each in model.genes.items()},
            {id: each.description for id, each in model.genes.items() if each.description},
            {id: sorted(set(each.xrefs)) for id, each in model.genes.items() if each.xrefs},
        ),
        "reactions": Catalogue(
            {id: [each.name] for id, each in reactions.items() if each.name},
            {id: _equation(each, compounds) for id, each in reactions.items()},
            {id: sorted(set(each.xrefs)) for id, each in reactions.items() if each.xrefs},
        ),
        "compounds": Catalogue(
            {id: each.names for id, each in compounds.items()},
            xrefs={id: each.xrefs for id, each in compounds.items() if each.xrefs},
        ),
    }


def _equation(reaction: Reaction, compounds: Mapping[str, Compound]) -> str:
    left, right = (
        " + ".join(
            compounds[id].names[0] if amount == 1 else f"{amount:g} {compounds[id].names[0]}"
            for id, amount in side.items()
        )
        for side in (reaction.substrates, reaction.products)
    )
    return f"{left} {'<=>' if reaction.bounds[0] < 0 else '=>'} {right}".strip()


def _primary_names(catalogue: Catalogue) -> Catalogue:
    return Catalogue({id: names[:1] for id, names in catalogue.names.items()})
