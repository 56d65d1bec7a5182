"""When two chemical names say the same thing. Only equality counts, never likeness."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files

_AMINO_ACIDS = {
    "ala": "alanine", "arg": "arginine", "asn": "asparagine", "asp": "aspartate",
    "cys": "cysteine", "gln": "glutamine", "glu": "glutamate", "gly": "glycine",
    "his": "histidine", "ile": "isoleucine", "leu": "leucine", "lys": "lysine",
    "met": "methionine", "orn": "ornithine", "phe": "phenylalanine", "pro": "proline",
    "ser": "serine", "thr": "threonine", "trp": "tryptophan", "tyr": "tyrosine", "val": "valine",
}  # fmt: skip
_SUGARS = {
    "glcnac": "n-acetylglucosamine", "galnac": "n-acetylgalactosamine",
    "mannac": "n-acetylmannosamine", "neu5ac": "n-acetylneuraminate", "glca": "glucuronate",
    "glcn": "glucosamine", "fru": "fructose", "fuc": "fucose", "gal": "galactose",
    "glc": "glucose", "man": "mannose", "rib": "ribose", "xyl": "xylose",
}  # fmt: skip
_NUCLEOSIDES = {
    "a": "adenosine", "c": "cytidine", "g": "guanosine", "i": "inosine", "o": "orotidine",
    "t": "thymidine", "u": "uridine", "x": "xanthosine",
}  # fmt: skip
_D_SUGARS = ("fructose", "galactose", "glucose", "mannose", "ribose", "xylose")
_IRREGULAR_RESIDUES = {
    "asn": "asparaginyl", "cys": "cysteinyl", "gln": "glutaminyl", "trp": "tryptophyl",
}  # fmt: skip
_CODE = re.compile(rf"\b({'|'.join(_AMINO_ACIDS)})\b(-)?")

_SUGAR_CODE = re.compile(rf"\b(?:{'|'.join(_SUGARS)})\b")
_NUCLEOTIDE_CODE = re.compile(rf"(d)?([{''.join(_NUCLEOSIDES)}])([mdt])p")
_PHOSPHATE_CODE = re.compile(r"(?<=[a-z]{3})[- ](\d)-?p$")

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ω": "omega"}
_TYPOGRAPHY = str.maketrans(
    _GREEK | dict.fromkeys("\u2032\u2019`", "'") | dict.fromkeys("\u2010\u2013\u2212", "-")
)
_SYNONYMS = {
    "(+)": "plus", "(-)": "minus", "_": " ", ".": " ", "-acid": " acid", "aic acid": "ate",
    "ic acid": "ate", "sulph": "sulf", "oxidised": "oxidized", "keto": "oxo", "eicos": "icos",
    "butyrate": "butanoate", "butyryl": "butanoyl", "valerate": "pentanoate",
    "propionate": "propanoate", "propionyl": "propanoyl", "phosphoryl": "phospho",
    "pyrophosph": "diphosph", "monophosph": "phosph", "coenzyme a": "coa",
    "caproate": "hexanoate", "sulfoxide": "s-oxide",
}  # fmt: skip
_PUNCTUATION = b" -,()[]{}"
# Methyl benzoate is an ester, and methylbenzoate an acid: this one space has a meaning.
_ESTER = re.compile(r"\n((?:m?eth|prop|but|phen|benz)yl) (?!phosph|sul)(?=[a-z]+ate\n)")
_BIS = re.compile(r"(,\d'?[- ])(?:di|bi)(?=phosph)")
_STEREO = re.compile(
    r"(?<![a-z0-9])(?:(?:(?:alpha|beta)-)?(?:dl|d|l)|sn|(?:all-)?trans|cis|[rs](?=-\d)"
    r"|\((?:\d*[rs](?:,\d*[rs])*|rs|[ez+-]|\+/?-)\))[- ._]"
)
_RACEMIC = {"dl", "rs", "+-", "+/-"}

_DECORATIONS = re.compile(
    r"^x(?=\d+\.)|\*+|_(?:divalent|trivalent|[+-]\w+|pos|neg|\d)$|[ _]?\[\d?m[+-]\w+\]\d?[+-]?$"
    r"|,?[ _]\(?\d? ?(?:tms|meox)\)?(?: derivative)?(?![a-z])"
)
_SALT = re.compile(
    r"^(?:mono|di|tri)?(?:sodium|potassium|lithium|calcium) (?=.*ate$)"
    r"|,? (?:(?:mono|di|tri)?(?:(?:sodium|potassium|lithium|calcium) salt|hydrochloride|hydrate)"
    r"|hcl)\b"
)
_GREEK_LOCANT = re.compile(
    r"^(alpha|beta|gamma|a|b|g)-(?=(?:hydroxy|amino|keto|oxo)-?(?:iso)?"
    r"(?:prop|but|val|pent|hex|capr|glutar|adip)[a-z]*(?:ate| acid)$)"
)
_RING_LOCANT = re.compile(r"^([omp])-(?=(?:nitro|hydroxy|amino)(?:phen|benz|hippur|cinnam))")
_NITROGEN_LOCANT = re.compile(r"^(pi|tau|omega)-(?:n-)?(?=(?:di)?methyl)")
# These can bind at one atom only, so its `O-` is often left out.
_OXYGEN_ESTER = re.compile(
    r"^(l-)?(?=[a-z]+yl[ -]?(?:l-)?carnitine$|phospho-?(?:l-)?(?:ser|thr|tyr))"
)
_SUBSTITUENT = r"(\d-(?:oxo|keto|hydroxy|amino|methyl))"
_SUBSTITUENTS = re.compile(f"^{_SUBSTITUENT}-{_SUBSTITUENT}")
_ROTATION = re.compile(r"(?:(?<=\b[dl])|(?<=\bdl)|(?<=\([rs]\)))-?\([+-]\)-?|\((?:±|\+/?-)\)-?")
_TRAILING_ADJECTIVE = re.compile(r"(.+?)[ _-](oxidi[sz]ed|reduced)(?: form)?")
_SUGAR_LOCANT = re.compile(r"(?<!\w)([235])(?=-(?:deoxy|methylthio|(?:mono|di|tri)?phosphate))")
_FORMULA = re.compile(r" (?:\(n-C[\w:]+\)|C\d+H\d+(?:[A-Z][a-z]?\d*)*)$")
_GROUP = r"hydroxy|methoxy|methyl|amino|keto|oxo|phospho|thio|phenyl|indole|imidazole"
_ABBREVIABLE = re.compile(rf"(\d|alpha|beta|gamma)-((?:{_GROUP})+)([a-z]+)")
# `d18:1` is a chain of a sphingolipid, and not eighteen atoms of deuterium.
_STANDARD = re.compile(
    r"(?<![a-z\d])(?:d\d\d?(?![:._]\d)|(?:u-?)?(?:13c|15n|2h(?=\d)|18o)[\dcnh]*|istd)(?![a-z\d])"
    r"|[(\[_ ]is[)\]]?$|internal.standard|deuterated"
)
# In these families, `D2` is the name of a member.
_NUMBERED_SERIES = re.compile(
    r"(?:vit|vitamin|glandin|leukotriene|resolvin|protectin|saponin|mycin|toxin|noside)[- ._]*d\d"
)


def plain(name: str) -> str:
    """Lower case, with Greek letters spelled out and typographic marks as typed on a keyboard."""
    name = name.casefold()
    return name if name.isascii() else unicodedata.normalize("NFKC", name).translate(_TYPOGRAPHY)


def spellings(names: list[str]) -> list[str]:
    """A key for each plain name, shared by its acid and anion and however it is punctuated."""
    # One pass over all of a catalogue's names at once is many times as fast as a pass over each.
    text = _BIS.sub(r"\1bis", _ESTER.sub(r"\n\1~", "\n" + "\n\n".join(names) + "\n"))
    for word, synonym in _SYNONYMS.items():
        text = text.replace(word, synonym)
    return text.encode().translate(None, _PUNCTUATION).decode()[1:-1].split("\n\n")


def skeletons(names: list[str]) -> list[str]:
    """A key for each plain name, shared by its stereoisomers."""
    return spellings(_STEREO.sub("", "\n".join(names)).split("\n"))


def configuration(name: str) -> set[str]:
    """The stereo descriptors of a plain name: `alpha-d-glucose` has `alpha` and `d`."""
    marks = (found[:-1].strip("()") for found in _STEREO.findall(name))
    return {each for mark in marks for each in re.split(r"(?<=a)-|,", mark)} - _RACEMIC


def unusual_form(skeleton: str) -> str | None:
    """The form that is never meant unless it is written: `d` for amino acids, `l` for sugars."""
    if skeleton.endswith((*_AMINO_ACIDS, *_AMINO_ACIDS.values())):
        return "d"
    return "l" if skeleton.startswith(_D_SUGARS) else None


def everyday_synonyms(name: str) -> list[str]:
    """The plain names that `synonyms.tsv` lists on one line with this one."""
    [spelling] = spellings([name])
    return _synonyms_by_spelling().get(spelling, [])


@cache
def _synonyms_by_spelling() -> dict[str, list[str]]:
    text = files(__package__).joinpath("synonyms.tsv").read_text(encoding="utf-8")
    groups = [plain(line).split("\t") for line in text.splitlines() if line[:1] not in ("", "#")]
    return {spelling: names for names in groups for spelling in spellings(names)}


def without_formula(name: str) -> str:
    """A model's name without the formula or chain that it ends in: `Hexadecanoate (n-C16:0)`."""
    return _FORMULA.sub("", name)


def initials(name: str) -> set[str]:
    """How a plain name is cut to initials: `5-hydroxyindoleacetate` to `5-hia` or `5-hiaa`."""
    parts = _ABBREVIABLE.fullmatch(_STEREO.sub("", name).replace("ic acid", "ate"))
    if parts is None:
        return set()
    locant, groups, stem = parts.groups()
    letters = "".join(group[0] for group in re.findall(_GROUP, groups)) + stem[0]
    # Two letters fit too much: 2-AG is no aminoglutarate. These two habits are settled.
    found = {letters} if len(letters) > 2 or groups in ("hydroxy", "keto") else set()
    if stem.endswith("ate"):
        found.add(f"{letters}a")
    locants = {locant, locant[0]} if locant.isalpha() else {locant}
    return {f"{each}-{letters}" for each in locants for letters in found}


def is_labelled_standard(name: str) -> bool:
    """Whether a plain name is that of an isotope-labelled or internal standard."""
    if re.fullmatch(r"d\d+", name):  # a well, or a peak's number
        return False
    return _STANDARD.search(_NUMBERED_SERIES.sub("", name)) is not None


def without_peak_suffix(name: str) -> str:
    """A plain name without the charge, adduct or derivative that an instrument adds to it."""
    return _DECORATIONS.sub("", name).strip()


def rewritings(name: str, *, published: bool = False) -> Iterator[tuple[str, str]]:
    """Other ways to write a plain name, each with the rule's name. Each builds on the last."""
    rules: dict[str, Callable[[str], str]] = {
        "name without its peak suffix": without_peak_suffix,
        "acid or salt form": lambda name: _SALT.sub("", name),
        "amino acid code": lambda name: _CODE.sub(_spell_out, name),
        "spelling": _with_usual_locants,
        "substituents reordered": lambda name: _SUBSTITUENTS.sub(r"\2-\1", name),
    }
    if not published:
        rules |= {
            "name without its sign of rotation": _without_rotation,
            "words reordered": _with_adjective_first,
            "abbreviation": _without_abbreviations,
        }
    for how, rule in rules.items():
        if (rewritten := rule(name)) != name:
            name = rewritten
            yield name, how


def _spell_out(code: re.Match[str]) -> str:
    name = _AMINO_ACIDS[code[1]]
    if not code[2]:
        return name
    return _IRREGULAR_RESIDUES.get(code[1], f"{name[:-3]}yl") + "-"


def _without_rotation(name: str) -> str:
    """Beside `D` or `(S)`, the sign adds nothing. Alone it names the form, and stays."""
    return _ROTATION.sub("-", name).removeprefix("-")


def _with_adjective_first(name: str) -> str:
    trailing = _TRAILING_ADJECTIVE.fullmatch(name)
    return f"{trailing[2]} {trailing[1]}" if trailing else name


def _without_abbreviations(name: str) -> str:
    """The IUPAC codes of nucleotides and sugars, and `P` for a phosphate, are written out."""
    if nucleotide := _NUCLEOTIDE_CODE.fullmatch(name):
        deoxy = "deoxy" if nucleotide[1] else ""
        count = {"m": "", "d": "di", "t": "tri"}[nucleotide[3]]
        return f"{deoxy}{_NUCLEOSIDES[nucleotide[2]]} 5'-{count}phosphate"
    if len(name) > 4:  # alone, a short code may be anything: GLCA is a bile acid
        name = _SUGAR_CODE.sub(lambda code: _SUGARS[code[0]], name)
    return _PHOSPHATE_CODE.sub(r" \1-phosphate", name)


def _with_usual_locants(name: str) -> str:
    name = _GREEK_LOCANT.sub(lambda greek: f"{2 + 'abg'.index(greek[1][0])}-", name)
    name = _RING_LOCANT.sub(lambda ring: f"{2 + 'omp'.index(ring[1])}-", name)
    name = _OXYGEN_ESTER.sub(r"\1o-", _NITROGEN_LOCANT.sub(r"n(\1)-", name.removeprefix("1h-")))
    return _SUGAR_LOCANT.sub(r"\1'", name) if re.search("osine|idine", name) else name
