"""The one note that every method gives when its tree is not the only possible one."""

from phylohac.errors import note


def note_tie() -> None:
    note(
        "tie",
        "equal distances allowed more than one tree, and the ties were broken by name.\n"
        "With a linkage such as upgma, --ties merge joins tied clusters at once instead.",
    )
