"""How a tree shows itself in a notebook."""

from html import escape

from phylohac.draw.text import to_text
from phylohac.model.tree import Tree

MOST_TIPS = 1000


def tree_html(tree: Tree) -> str:
    """The text drawing in a scrolling box, which needs no script and no plotting library."""
    title = f"<code>{escape(repr(tree))}</code>"
    if len(tree) > MOST_TIPS:
        return f"{title} Draw it with <code>phylohac.plot(tree)</code>."
    style = "line-height: 1.15; max-height: 40em; overflow: auto; white-space: pre"
    # The classes stop Jupyter from reading the text between two dollar signs as mathematics.
    drawing = f'<pre class="tex2jax_ignore mathjax_ignore" style="{style}">'
    return f"{title}{drawing}{escape(to_text(tree))}</pre>"
