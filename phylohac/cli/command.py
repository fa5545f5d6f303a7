"""Turn a plain function into a command: expand its option groups, and guard it."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from typer.core import TyperCommand

from phylohac.cli.boundary import reporting
from phylohac.cli.options import GROUPS, RunOptions
from phylohac.runtime.settings import running


class StrictCommand(TyperCommand):
    """Refuses a second value for an option that takes one, rather than drop the first."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        for option, times in given.items():
            if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{self.name} takes {option.opts[0]} only once.")
        return super().parse_args(ctx, args)


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """A parameter of a type in GROUPS becomes that group's options, and is rebuilt from them."""
    declared = inspect.signature(function).parameters.values()
    groups = {p.name: p.annotation for p in declared if inspect.isclass(p.annotation)}
    groups = {name: kind for name, kind in groups.items() if kind in GROUPS}

    def command(**given: Any) -> None:
        def gathered(kind: type) -> Any:
            values = {field.name: given.get(field.name) for field in fields(kind)}
            return kind(**{name: value for name, value in values.items() if value is not None})

        run = gathered(RunOptions)
        with reporting(run.quiet), running(run.threads, not run.quiet, run.scheduler):
            function(
                **{
                    p.name: gathered(groups[p.name]) if p.name in groups else given[p.name]
                    for p in declared
                }
            )

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [p.replace(kind=keyword) for p in declared if p.name not in groups] + [
        inspect.Parameter(name, keyword, annotation=option, default=_unset(kind, name))
        for kind in groups.values()
        for name, option in GROUPS[kind].items()
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in parameters}
    command.__doc__ = function.__doc__
    return command


def _unset(kind: type, name: str) -> bool | None:
    return False if getattr(kind, name) is False else None
