"""The `phylohac` program. It owns its process, so it may set that up for a quick start."""

import atexit
import gc
import os
import signal
import sys

STREAMS = ("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")


def main() -> None:
    # Importing and compiling make many objects and little garbage, and searching them is slow.
    gc.set_threshold(2_000_000)
    atexit.register(gc.freeze)
    # ete3 tries scipy.stats, which takes most of a second, and does well without it.
    sys.modules.setdefault("scipy.stats", None)  # type: ignore[arg-type]
    _reopen_closed_streams()
    _end_cleanly_on_signals()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", newline="\n")  # type: ignore[union-attr]

    from phylohac.cli.main import application

    application(sys.argv[1:])(prog_name="phylohac")


def _reopen_closed_streams() -> None:
    """A file opened later would take a closed one's number, and receive what is written there.

    Notes may go nowhere, but a result must fail, so standard output is opened for reading.
    """
    for name, flags, mode in STREAMS:
        if getattr(sys, name) is None:
            stream = os.fdopen(os.open(os.devnull, flags), mode)
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)


def _end_cleanly_on_signals() -> None:
    """Unwind as Ctrl-C does, which removes the drafts. A signal that nohup ignores stays so."""

    def end(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, end)


if __name__ == "__main__":
    main()
