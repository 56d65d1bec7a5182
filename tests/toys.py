"""Small networks and simulated experiments for the tests."""

import numpy as np
import pandas as pd

import eigenpath as ep


def kgml(number, reactions, organism="toy", title=None, kind="irreversible", entry="gene"):
    """`reactions` maps each id to its genes, substrates and products, separated by spaces."""
    lines = [
        f'<pathway name="path:{organism}{number}" org="{organism}" number="{number}" '
        f'title="{title or f"Map {number}"}">'
    ]
    for id, (genes, substrates, products) in reactions.items():
        names = " ".join(f"{organism}:{gene}" for gene in genes.split())
        if names:
            lines.append(f'<entry name="{names}" type="{entry}" reaction="rn:{id}"/>')
        lines.append(f'<reaction name="rn:{id}" type="{kind}">')
        lines += [f'<substrate name="cpd:{each}"/>' for each in substrates.split()]
        lines += [f'<product name="cpd:{each}"/>' for each in products.split()]
        lines.append("</reaction>")
    return "\n".join([*lines, "</pathway>"])


def network_of(folder, *maps):
    folder.mkdir(parents=True, exist_ok=True)
    for index, text in enumerate(maps):
        (folder / f"map{index}.xml").write_text(text, "utf-8")
    return ep.read_kgml(folder)


def windows(genes=300, size=12, stride=1):
    """Overlapping runs of consecutive genes, which behave like Laplacian sets of a chain."""
    return {
        f"from {start}": {f"g{index:03}" for index in range(start, start + size)}
        for start in range(0, genes - size + 1, stride)
    }


def experiment(groups="aaaabbbb", genes=300, shifts=None, seed=0):
    """Log2 noise, with `shifts` by gene number added in group b."""
    generator = np.random.default_rng(seed)
    spread = np.sqrt(0.4 / generator.chisquare(8, (genes, 1)))
    values = generator.uniform(6, 12, (genes, 1)) + spread * generator.normal(
        size=(genes, len(groups))
    )
    for gene, shift in (shifts or {}).items():
        values[gene] += shift * (np.array(list(groups)) == "b")
    names = [f"s{index:02}" for index in range(len(groups))]
    table = pd.DataFrame(values, [f"g{index:03}" for index in range(genes)], names)
    return table, pd.DataFrame({"group": list(groups)}, names)


def ids(numbers):
    return {f"g{number:03}" for number in numbers}
