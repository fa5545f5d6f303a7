"""How a result shows itself in a notebook, without importing the drawing that reads it."""

from functools import singledispatch


@singledispatch
def notebook_html(result: object) -> str | None:
    """`draw/comparison_report.py` registers the HTML. For None, a notebook shows the `repr`."""
    return None
