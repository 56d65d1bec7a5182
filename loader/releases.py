"""The open models that `load` knows by name, each pinned to one release."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

LICENCE = "CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)"


@dataclass(frozen=True)
class Release:
    repository: str
    """Its name among SysBioChalmers' on GitHub, and the name of its folder in a mirror."""
    version: str
    taxon: int
    citation: str
    files: Mapping[str, str]
    """The SHA-256 of each file, by name."""

    @property
    def name(self) -> str:
        return self.repository.lower()

    @property
    def title(self) -> str:
        return f"{self.repository} {self.version}"

    def url(self, file: str) -> str:
        repository = f"https://raw.githubusercontent.com/SysBioChalmers/{self.repository}"
        return f"{repository}/v{self.version}/model/{file}"


_RELEASES = (
    Release(
        "Human-GEM",
        "1.19.0",
        9606,
        "Robinson JL, Kocabaş P, Wang H, et al. (2020). An atlas of human metabolism. "
        "Science Signaling 13, eaaz1482.",
        {
            "Human-GEM.mat": "2913a5591bbe15426e74732a215413a5472ab8845b3f67d3b9f9aaaca8315cf0",
            "genes.tsv": "690b580ba322b423ef24b6f69e9211ee1c215e4defc48179b67378d7ab20646a",
            "metabolites.tsv": "7b971bdbc4ccc71a34e500f26ddf06f6be1e21c30f3d50dbe512b0389ca52ed1",
            "reactions.tsv": "b45c542eaeb0ed52d31eb05858c005f1fa5bf7a90807d8811497a34fddd836d0",
        },
    ),
    Release(
        "Mouse-GEM",
        "1.8.0",
        10090,
        "Wang H, Robinson JL, Kocabaş P, et al. (2021). Genome-scale metabolic network "
        "reconstruction of model animals as a platform for translational research. "
        "PNAS 118, e2102344118.",
        {
            "Mouse-GEM.mat": "ebf342b69be3e0f62c82ba6e7bf6082c61e5015c003dd9c8358c92cf448c7a2b",
            "metabolites.tsv": "ff51b3ae9491d46eeb4d5778d4217132eaeee76fffe7d5113f23d5f3300814a0",
            "reactions.tsv": "5b71f39a249678e555adbd8352e43ed0188280ba0845e3c9036b2355b999250f",
        },
    ),
    Release(
        "yeast-GEM",
        "9.0.2",
        559292,
        "Zhang C, Sánchez BJ, Li F, et al. (2024). Yeast9: a consensus genome-scale metabolic "
        "model for S. cerevisiae curated by the community. Molecular Systems Biology 20, "
        "1134–1150.",
        {"yeast-GEM.mat": "a4949fd2bf13ce13a357fbde56c389fa6b53492065352ac701848dc5ea714927"},
    ),
)
RELEASES = {release.name: release for release in _RELEASES}


def release_of(model_id: str) -> Release | None:
    """The named model that has this id in its files, whatever their version.

    >>> release_of("yeastGEM_v8.6.0").name, release_of("iJO1366")
    ('yeast-gem', None)
    """
    found = re.fullmatch(r"([a-z]+)[-_]?gem(?:_v\d.*)?", model_id.lower())
    return RELEASES.get(f"{found[1]}-gem") if found else None
