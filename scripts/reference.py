"""Rewrite the tables of docs/reference.md from the commands, the options and the docstrings."""

import inspect
import re
from itertools import groupby
from pathlib import Path

import typer

import phylohac as ph
from phylohac import options
from phylohac.cli.main import application
from phylohac.keywords import flag_for, options_in

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
# An option is listed under the first of these groups that has it. Others belong to a few commands.
SHARED = {
    "Any input": options.FileOptions,
    "Distances": options.MatrixOptions,
    "Alignments": options.SequenceOptions,
    "Feature tables": options.TableOptions,
    "Tree files": options.TreeFileOptions,
    "Building": options.BuildOptions,
    "Rooting": options.RootOptions,
    "Running": options.RunOptions,
}
CHOICES_ON = {"--method": "methods.md", "--model": "distances.md"}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def first_line(text):
    return " ".join(inspect.cleandoc(text).partition("\n\n")[0].split())


def usage(option):
    words = [", ".join(option.opts), option.metavar or ""]
    return f"`{' '.join(words).strip()}{'...' * option.multiple}`"


def meaning(option):
    """An option's help, without what its usage or another page already says."""
    text = option.help.removesuffix(" Repeat for several.")
    if page := CHOICES_ON.get(option.opts[-1]):
        return re.sub(r" Of [^.]*\.$", f" See [the choices]({page}).", text)
    return text


def command_tables():
    commands = typer.main.get_command(application([])).commands
    stage_of = {"--quiet": "Running"}
    for stage, group in SHARED.items():
        stage_of = {flag_for(name): stage for name in options_in(group)} | stage_of
    rows, shared, own = [], {}, {}
    for name, command in commands.items():
        given = [each for each in command.params if each.opts[0].startswith("-")]
        arguments = [each.metavar for each in command.params if each not in given]
        rows.append([f"`{' '.join([name, *arguments])}`", first_line(command.help)])
        for each in given:
            if each.opts[0] in stage_of:
                shared[each.opts[0]] = [stage_of[each.opts[0]], usage(each), meaning(each)]
            else:
                own.setdefault((usage(each), meaning(each)), []).append(name)
    stages = sorted(shared.values(), key=lambda row: list(SHARED).index(row[0]))
    # Those of one command stand together, and those of several come first.
    by_command = sorted(
        own.items(),
        key=lambda item: (
            len(item[1]) == 1 and list(commands).index(item[1][0]),
            item[0][0].strip("`-"),
        ),
    )
    return {
        "commands": table(["Command", "What it does"], rows),
        "own options": table(
            ["For", "Option", "Meaning"],
            headed([", ".join(names), flag, text] for (flag, text), names in by_command),
        ),
        "shared options": table(["For", "Option", "Meaning"], headed(stages)),
    }


def headed(rows):
    """The rows, with a first cell only where it changes."""
    for heading, run in groupby(rows, key=lambda row: row[0]):
        for at, row in enumerate(run):
            yield ["" if at else heading, *row[1:]]


def python_table():
    rows = []
    for name in sorted(ph.__all__, key=lambda name: (name.islower(), name)):
        thing = getattr(ph, name)
        parameters = [] if inspect.isclass(thing) else inspect.signature(thing).parameters.values()
        positional = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
        call = name if inspect.isclass(thing) else f"{name}({', '.join(positional)})"
        rows.append([f"`{call}`", first_line(thing.__doc__)])
    return table(["Name", "What it does"], rows)


def current_page():
    text = PAGE.read_text(encoding="utf-8")
    for name, rows in (command_tables() | {"python": python_table()}).items():
        text = re.sub(
            rf"(<!-- {name} -->\n)(\|.*\n)*", lambda found, rows=rows: found[1] + rows, text
        )
    return text


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
