"""Turn a plain function into a command: expand its options, and guard it."""

import inspect
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from phylohac.cli.boundary import reporting
from phylohac.errors import UsageError
from phylohac.keywords import Declared, declared, flag_for, options_in
from phylohac.options import Option
from phylohac.runtime.calls import parameters_of

MOST_CHOICES_IN_A_METAVAR = 3
# Python says these with `progress=False` and `rooted=False`.
QUIET = Declared(bool, Option("Hide progress and routine notes, but no doubt about the result."))
UNROOTED = Declared(bool, Option("Take the given trees as unrooted, whatever they say."))


class StrictCommand(TyperCommand):
    """Refuses a second value for an option that takes one, rather than drop the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        for option, times in given.items():
            if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{self.name} takes {option.opts[0]} only once.")
        return super().parse_args(ctx, args)


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """Give Typer the options of `phylohac.options` that the function's annotations name."""
    named, group = parameters_of(function)
    own = {parameter.name for parameter in named}
    shared = (
        {name: each for name, each in options_in(group).items() if name not in own} if group else {}
    )
    has_progress = bool(shared.pop("progress", None))

    def command(quiet: bool = False, unrooted: bool = False, **given: Any) -> None:
        options = {name: value for name in shared if (value := given.pop(name)) is not None}
        with reporting(quiet, given.get("output")):
            if unrooted and options.get("rooted"):
                raise UsageError("give --rooted or --unrooted, not both.")
            options = {name: value for name, value in options.items() if value is not False}
            options |= {"rooted": False} if unrooted else {}
            options |= {"progress": not quiet} if has_progress else {}
            function(**given, **options)

    parameters = [_for_typer(parameter) for parameter in named]
    parameters += [_keyword(name, each) for name, each in shared.items()]
    if "rooted" in shared:
        parameters.append(_keyword("unrooted", UNROOTED))
    if has_progress:
        parameters.append(_keyword("quiet", QUIET))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in parameters}
    command.__doc__ = function.__doc__
    return command


def _for_typer(parameter: inspect.Parameter) -> inspect.Parameter:
    if each := declared(parameter.annotation):
        return _keyword(parameter.name, each).replace(default=parameter.default)
    return parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)


def _keyword(name: str, each: Declared) -> inspect.Parameter:
    """The calls check the values, so that the shell and Python get the same messages."""
    first, option = each.alternatives[0], each.option
    kind: Any = first if first in (bool, int, float) and name != "fill" else str
    flags = dict.fromkeys([flag_for(name), *["--method"] * (name == "method")])
    metavar, text = option.metavar or None, option.help
    if len(each.choices) > MOST_CHOICES_IN_A_METAVAR:
        metavar, text = name.upper().rpartition("_")[2], f"{text} Of {', '.join(each.choices)}."
    elif each.choices:
        metavar = "|".join(each.choices)
    text += " Repeat for several." * option.repeats
    text += f" By default {option.default}." if option.default else ""
    if kind is not bool:
        kind = (list[kind] if option.repeats else kind) | None
    annotation = Annotated[kind, typer.Option(*flags, metavar=metavar, help=text)]
    default = False if kind is bool else None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )
