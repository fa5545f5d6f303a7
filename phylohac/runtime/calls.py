"""What every public call shares: checked options, a full signature, and the job's settings."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_args

from phylohac.errors import InputError, UsageError, choose
from phylohac.keywords import Declared, declared, flag_for, options_in
from phylohac.runtime.settings import running

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def checked(given: Mapping[str, Any], group: Any, others: Iterable[str] = ()) -> Any:
    """The options that are set, with their defaults, and with each choice in its usual spelling.

    `others` are the call's remaining parameters, among which a misspelt one may be meant.
    """
    known = options_in(group)
    options = {name: each.option.default for name, each in known.items() if each.option.default}
    for name, value in given.items():
        if name not in known:
            raise _unknown(name, [*known, *others])
        if (value := _normalised(name, value, known[name])) is not None:
            options[name] = value
    return options


def only(options: Mapping[str, Any], group: Any) -> Any:
    """Those of the options that belong to this group."""
    return {name: value for name, value in options.items() if name in options_in(group)}


def _normalised(name: str, value: Any, each: Declared) -> Any:
    if value is None or (each.type is bool and not value):
        return None
    if each.option.repeats and each.alternatives[0] is str:
        names = (value,) if isinstance(value, str) else tuple(value)
        # A filter that found nothing must not keep all.
        if not names and name in ("keep", "clade"):
            raise InputError(f"{flag_for(name)} lists no name.")
        return names or None
    if each.choices and not each.option.repeats and name != "method":  # Methods know their aliases.
        value = each.option.aliases.get(str(value).lower(), value)
        return choose({choice: choice for choice in each.choices}, value, name.replace("_", " "))
    return value


def _unknown(name: str, known: list[str]) -> UsageError:
    from difflib import get_close_matches

    meant = get_close_matches(name, known, n=1, cutoff=0.75)
    hint = f"Did you mean {meant[0]}?" if meant else f"The options are {', '.join(known)}."
    return UsageError(f"there is no option {name}. {hint}")


def parameters_of(function: Callable[..., Any]) -> tuple[list[inspect.Parameter], Any]:
    """A function's named parameters, and the group of its `**options: Unpack[Group]`, or None."""
    named = list(inspect.signature(function).parameters.values())
    if named and named[-1].kind is inspect.Parameter.VAR_KEYWORD:
        return named[:-1], get_args(named[-1].annotation)[0]
    return named, None


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Check the `**options` of a call, apply those about running, and show them all to `help`."""
    named, group = parameters_of(function)
    names = [parameter.name for parameter in named]

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Result:
        keywords = {name: _lasting(value) for name, value in keywords.items()}
        own = {name: keywords.pop(name) for name in names if name in keywords}
        options = checked(keywords, group, names)
        with running(*map(options.get, ("threads", "progress", "scheduler"))):
            return function(*map(_lasting, arguments), **own, **options)

    shared = {name: each for name, each in options_in(group).items() if name not in names}
    call.__signature__ = inspect.signature(function).replace(  # type: ignore[attr-defined]
        parameters=[*map(_plain, named), *map(_keyword, shared, shared.values())]
    )
    call.__doc__ = _with_options(inspect.getdoc(function) or "", shared)
    return call


def _lasting(value: Any) -> Any:
    """A generator as a list, since the checks would use it up before the work."""
    return list(value) if isinstance(value, Iterator) and not hasattr(value, "readline") else value


def _plain(parameter: inspect.Parameter) -> inspect.Parameter:
    each = declared(parameter.annotation)
    return parameter.replace(annotation=each.type) if each else parameter


def _keyword(name: str, each: Declared) -> inspect.Parameter:
    default = False if each.type is bool else each.option.default
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=default, annotation=each.type)


def _with_options(docstring: str, options: Mapping[str, Declared]) -> str:
    lines = ["Other Parameters", "-" * 16]
    for name, each in options.items():
        lines.append(f"{name} : {{{', '.join(map(repr, each.choices))}}}" if each.choices else name)
        lines.append(f"    {each.option.help}")
    before, heading, after = docstring.partition("Examples\n")
    return before + "\n".join(lines) + f"\n\n{heading}{after}"
