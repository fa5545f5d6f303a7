"""Read the declarations of `phylohac.options`, and spell an option as Python or the shell does."""

import re
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, is_typeddict

from phylohac import options
from phylohac.options import Option

SHORT_FLAGS = {"k": "-k", "method": "-m"}
# Parameters of a few calls, which no group of options declares.
OTHER_KEYWORDS = (
    "between", "burnin", "changes", "collection", "format", "itol", "min_frequency", "save_genes",
    "save_replicates", "specimens", "summary", "table", "top",
)  # fmt: skip

_FLAG = re.compile(r"(?<![^\s(])(--[a-z][a-z-]*[a-z]|-[km])(?![\w-])( [\w-]+(?:\.[0-9]+)?\b)?")
_NUMBER_OR_PLACEHOLDER = re.compile(r"-?[0-9][0-9.e-]*|[A-Z]+")


class Declared(NamedTuple):
    """An option with its type, as `phylohac.options` declares it."""

    type: Any
    option: Option

    @property
    def alternatives(self) -> tuple[Any, ...]:
        """The types that a value may have, apart from None."""
        parts = [self.type] if get_origin(self.type) in (None, Literal) else get_args(self.type)
        return tuple(part for part in parts if part is not type(None))

    @property
    def choices(self) -> tuple[str, ...]:
        first = self.alternatives[0]
        return get_args(first) if get_origin(first) is Literal else ()


def declared(annotation: Any) -> Declared | None:
    """The option that a parameter's annotation declares, if it does."""
    if get_origin(annotation) is Annotated and isinstance(get_args(annotation)[1], Option):
        return Declared(*get_args(annotation))
    return None


@cache
def options_in(group: Any) -> dict[str, Declared]:
    """The options of one of the TypedDicts, by name."""
    return {name: Declared(*get_args(each)) for name, each in group.__annotations__.items()}


def flag_for(option: str) -> str:
    """The command line's spelling of an option."""
    return SHORT_FLAGS.get(option, f"--{option.replace('_', '-')}")


def as_keywords(message: str) -> str:
    """Messages are written for the shell. In Python, `--fill max` reads `fill="max"`."""
    return _FLAG.sub(_as_keyword, message).replace("repeat the option", "pass a list")


def _as_keyword(found: re.Match[str]) -> str:
    flag, after = found[1], found[2] or ""
    if flag not in _by_flag():
        return found[0]
    (name, each), word = _by_flag()[flag], after.strip()
    if each and each.alternatives[0] is bool:
        return f"{name}=True{after}"
    if _NUMBER_OR_PLACEHOLDER.fullmatch(word):
        return f"{name}={word}"
    ends_clause = found.string[found.end() : found.end() + 1] in ",.;"
    is_free_text = each and each.alternatives[0] is str and ends_clause
    if each and word and (is_free_text or word in (*each.choices, *each.option.metavar.split("|"))):
        return f'{name}="{word}"'
    return f"{name}={after}"


@cache
def _by_flag() -> dict[str, tuple[str, Declared | None]]:
    known: dict[str, Declared | None] = dict.fromkeys(OTHER_KEYWORDS)
    for group in filter(is_typeddict, vars(options).values()):
        known |= options_in(group)
    by_flag = {flag_for(name): (name, each) for name, each in known.items()}
    return by_flag | {"--method": by_flag["-m"]}
