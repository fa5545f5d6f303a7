"""The `phylohac` program. It owns its process, so it may set that up for a quick start."""

import atexit
import gc
import sys


def main() -> None:
    # Imports make many objects and little garbage; searching them took a fifth of a small job.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # ete3 tries scipy.stats, which takes most of a second, and does well without it.
    sys.modules.setdefault("scipy.stats", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]

    from phylohac.cli.main import application

    application(sys.argv[1:])(prog_name="phylohac")


if __name__ == "__main__":
    main()
