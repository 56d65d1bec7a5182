"""What column headings commonly mean. Letter case, spaces and punctuation do not count."""

import re


def plain(heading: str) -> str:
    """A heading's letters and digits, in lower case: "adj.P.Val" gives "adjpval"."""
    return re.sub(r"[\W_]+", "", heading).casefold()


class Headings:
    """A family of headings, for use with `in`."""

    def __init__(self, *patterns: str) -> None:
        self._pattern = re.compile("|".join(patterns))

    def __contains__(self, heading: str) -> bool:
        return self._pattern.fullmatch(plain(heading)) is not None


_ID = "(s|ids?|names?|no|number|code)?"
_UNIT = "(s|sec|min|h|hr|hours|d|days|weeks|months|y|yrs|years|g|kg|mg|cm|m|ml|ul|kgm2|bp|da)?"
_FEATURE = (
    "(gene|ensgene|symbol|genesymbol|orf|probe|probeset|transcript|protein|feature|metabolite"
    f"|compound|biochemical|chemical|analyte|lipid|peak|idref|entrez|entrezgene|ensembl){_ID}"
)

FEATURE = Headings(_FEATURE)
SAMPLE = Headings(f"(sample|subject|patient|participant|individual|animal|mouse|specimen){_ID}")
NAME = Headings("ids?|names?|identifier|rownames?|rowid|x|v1|unnamed0")
ROW_NUMBER = Headings("|idx|index|no|nr|row|x|unnamed0")
GROUP = Headings("group|class|label|condition|phenotype")

# Numbers that describe a feature, and are no sample.
ANNOTATION = Headings(
    _FEATURE,
    "ids?|idx|index|no|description|chr|chrom|chromosome|start|end|stop|strand|width|position",
    f"(gene|effective|eff|transcript|exon)?length{_UNIT}|gc(content|percent)?|tax(on)?id",
    "(kegg|hmdb|pubchem|chebi|chemspider|cas|metlin|ncbi|hgnc|uniprot|refseq|entrez|ensembl).*",
    "(comp|chem|lib|alignment|other|row|bin|binbase)id|cid|(pathway)?sortorder|platform",
    f"(row|average|avg|med|quant|calc)?(mz|moverz|rt|ri|retention(time|index)|rettime){_UNIT}",
    f"(mz|rt)(min|max|med)|(exact|monoisotopic|neutral|molecular)?(mass|mw|molecularweight){_UNIT}",
    "npeaks|charge|ppm|ccs|score|total|sum|(base|row)?mean|average|median|sd|stdev|(qc)?(cv|rsd)",
    "(perc|percent)missing|pval(ue)?|qval(ue)?|padj|fdr|log2?fc|(log2)?foldchange",
)

# Numbers that describe a sample, and are no feature.
ATTRIBUTE = Headings(
    f"(sample|subject|patient|participant|individual|animal|mouse|specimen|donor|pair){_ID}",
    f"(group|class|label|condition|phenotype|treatment|genotype|diet|status|outcome|cohort){_ID}",
    f"(batch|block|plate|well|run|lane|cage|litter|site|visit|rep|replicate|injection){_ID}",
    f"(age|bmi|(body)?weight|height|time|timepoint|day|week|year|dose|volume){_UNIT}",
    "ids?|idx|index|no|(run|injection|inj|acquisition|sample)?order|sex|gender|smok(er|ing)|date",
    "qc|sampletype|stage|grade|rin|dilution|libsize|librarysize|sizefactor",
)

# The columns of a results table, best first within each kind.
STATISTIC = Headings("stat|t|z|[tz](stat|statistic|score|value)|statistic|(wald|test)stat")
FOLD_CHANGE = Headings("(avg|shrunken)?log2?(fc|foldchanges?|ratio)|l2?fc")
RATIO = Headings("fc|foldchange|ratio")
P = Headings("(raw)?p(val|value)?s?|significance")
Q = Headings("q(val|value)?s?|fdr|padj(ust|usted)?|adj(usted)?p(val|value)?|p(vals?|value)adj")
SCORE = Headings("scores?|rank(ing)?metric|metric")
