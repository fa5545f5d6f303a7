"""How a tree shows itself at the prompt and in a notebook."""

from html import escape

from phylohac.draw.layout import printable
from phylohac.draw.text import to_text
from phylohac.errors import counted, listing
from phylohac.model.tree import Tree

MOST_TIPS = 1000
MOST_PRINTED_TIPS = 50


def tree_text(tree: Tree) -> str:
    """A heading, and the drawing of a small tree or the first names of a large one."""
    if len(tree) > MOST_PRINTED_TIPS:
        return f"{_heading(tree)} {printable(listing(tree.names))}"
    return f"{_heading(tree)}\n{to_text(tree).rstrip()}"


def _heading(tree: Tree) -> str:
    kind = "rooted" if tree.rooted else "unrooted"
    called = f"{printable(tree.name)} {kind}".lstrip()
    return f"<Tree {called}, {counted(len(tree), 'tip')}>"


def tree_html(tree: Tree) -> str:
    """The text drawing in a scrolling box, which needs no script and no plotting library."""
    title = f"<code>{escape(_heading(tree))}</code>"
    if len(tree) > MOST_TIPS:
        return f"{title} Draw it with <code>phylohac.plot(tree)</code>."
    style = "line-height: 1.15; max-height: 40em; overflow: auto; white-space: pre"
    # The classes stop Jupyter from reading the text between two dollar signs as mathematics.
    drawing = f'<pre class="tex2jax_ignore mathjax_ignore" style="{style}">'
    return f"{title}{drawing}{escape(to_text(tree))}</pre>"
