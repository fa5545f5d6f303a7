"""Simulated VCFs, and a plain reading of one that shares nothing with the product's."""

import re

COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
BASES_OF = dict(A="AA", C="CC", G="GG", T="TT", R="AG", Y="CT", K="GT", M="AC", S="CG", W="AT")  # noqa: C408
LETTER_OF = {frozenset(bases): letter for letter, bases in BASES_OF.items()}
ODD_ALLELES = ["*", "<NON_REF>", "<*>", "N", "<DEL>", "G]2:9]", ".A"]
FIELDS = [("GT", ""), ("GT:DP", ":17"), ("GT:AD:FT", ":3,4:PASS"), ("GT:PGT:DP", ":0|1")]


def vcf(*records, samples="a b c"):
    """A record is 'POS REF ALT calls...', or all the columns with blanks between."""
    lines = ["##fileformat=VCFv4.3", "\t".join([COLUMNS, *samples.split()])]
    for words in map(str.split, records):
        if len(words) == 3 + len(samples.split()):
            words = ["1", words[0], ".", *words[1:3], ".", "PASS", ".", "GT", *words[3:]]
        lines.append("\t".join(words))
    return "\n".join(lines) + "\n"


def random_vcf(rng, n, sites):
    """Every kind of record and call that the specification allows, at distinct positions."""
    records = ["1 5 . A C . PASS . GT" + " 0/1" * n]
    for position in rng.sample(range(10, 10 * sites + 20, 10), sites):
        ref = "".join(rng.choices("ACGT", k=rng.choice([1, 1, 1, 2, 3])))
        alts = [_allele(rng, ref) for _ in range(rng.choice([1, 1, 1, 2, 3, 12]))]
        alts = ["."] if rng.random() < 0.05 else alts
        keys, rest = rng.choice(FIELDS)
        calls = [_call(rng, len(alts) * (alts != ["."])) + rest for _ in range(n)]
        if rng.random() < 0.05:
            keys, calls = "DP", ["7"] * n
        fixed = [rng.choice(["1", "2", "chr10"]), str(position), ".", ref, ",".join(alts), "30"]
        fixed += [rng.choice(["PASS", "PASS", ".", "q10;s50"]), "DP=9", keys]
        records.append(" ".join(fixed + calls))
    return vcf(*records, samples=" ".join(f"s{at}" for at in range(n)))


def _allele(rng, ref):
    kind, at = rng.random(), rng.randrange(len(ref))
    if kind < 0.7:
        return (
            ref[:at] + rng.choice([x for x in "ACGTacgt" if x.upper() != ref[at]]) + ref[at + 1 :]
        )
    return ref + "TT" if kind < 0.85 else rng.choice(ODD_ALLELES)


def _call(rng, alts):
    alleles = rng.choices([".", *map(str, range(alts + 1))], k=rng.choice([1, 2, 2, 2, 2, 3]))
    return rng.choice(["", "", "", "", "|", "/"]) + rng.choice("/|").join(alleles)


def plain_reading(text):
    """The letters of each site, by 'contig:position'. It takes the text to be well formed."""
    sites = {}
    for line in text.splitlines():
        if line.startswith("#") or not line.strip():
            continue
        contig, position, _, ref, alt, _, passes, _, keys, *calls = line.rstrip("\t").split("\t")
        alleles = [ref.upper(), *alt.upper().split(",")]
        changed = [
            [at for at, base in enumerate(allele) if base in "ACGT" and base != alleles[0][at]]
            if len(allele) == len(ref) and re.fullmatch("[ACGTN*]+", allele)
            else []
            for allele in alleles
        ]
        places = {at for each in changed for at in each}
        if len(places) == 1 and passes in ("PASS", ".") and keys.split(":")[0] == "GT":
            (at,) = places
            bases = {str(k): alleles[k][at] for k, each in enumerate(changed) if each or not k}
            sites[f"{contig}:{int(position) + at}"] = "".join(_letter(x, bases) for x in calls)
    return sites


def _letter(call, bases):
    found = [bases.get(allele) for allele in re.split("[/|]", call.split(":")[0].lstrip("/|"))]
    if not all(found):
        return "N"
    return "Z" if len(found) > 2 and len(set(found)) > 1 else LETTER_OF[frozenset(found)]


def sites_of(alignment):
    return {alignment.positions.spelt(at): alignment[:, at] for at in range(alignment.n_sites)}
