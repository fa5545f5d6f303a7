"""Time phylohac beside its peers and print one table.

python scripts/benchmarks/run.py                    every job
python scripts/benchmarks/run.py upgma --seed 7     the jobs whose name matches a pattern
"""

import argparse
import importlib
import re
import sys
import tempfile
import warnings
from pathlib import Path

from harness import RELEASE, Job, Setup, measure

import phylohac as ph
from phylohac.runtime.settings import running


def all_jobs() -> list[Job]:
    modules = sorted(Path(__file__).parent.glob("jobs_*.py"))
    return [job for path in modules for job in importlib.import_module(path.stem).JOBS]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of taxa")
    parser.add_argument("--threads", type=int, help="for phylohac's Python calls")
    parser.add_argument("--release", type=Path, help="a checkout of the released version")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ph.Note)
    print("| Job | Peer | Ours (s) | Peer (s) | Ratio | Target | Ours (MB) | Peer (MB) | Agree |")
    print("|---|---|--:|--:|--:|--:|--:|--:|---|")
    disagreements = 0
    for job in all_jobs():
        if not re.search(options.pattern, job.name):
            continue
        if job.peer == RELEASE and not options.release:
            print(f"| {job.name} | {job.peer} | not run without --release |")
            continue
        with tempfile.TemporaryDirectory() as folder, running(threads=options.threads):
            contest = job.prepare(Setup(options.seed, options.scale, Path(folder), options.release))
            ours, peer = measure(contest.ours), measure(contest.peer)
            agree = contest.agree(ours.answer, peer.answer)
        disagreements += not agree
        ratio = peer.seconds / ours.seconds
        print(
            f"| {job.name} | {job.peer} | {ours.seconds:.3g} | {peer.seconds:.3g} | {ratio:,.1f}x "
            f"| {job.target:,g}x{'' if ratio >= job.target else ' **missed**'} "
            f"| {ours.peak_bytes / 1e6:,.0f} | {peer.peak_bytes / 1e6:,.0f} "
            f"| {'yes' if agree else '**no**'} |",
            flush=True,
        )
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
