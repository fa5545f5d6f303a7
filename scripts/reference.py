"""Rewrite the tables of docs/reference.md from the commands, the options and the docstrings."""

import inspect
import re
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


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def first_line(text):
    return " ".join(inspect.cleandoc(text).partition("\n\n")[0].split())


def usage(option):
    flags = ", ".join(option.opts)
    return f"`{flags} {option.metavar}`" if option.metavar else f"`{flags}`"


def command_tables():
    commands = typer.main.get_command(application([])).commands
    stage_of = {"--quiet": "Running"}
    for stage, group in SHARED.items():
        stage_of = {flag_for(name): stage for name in options_in(group)} | stage_of
    rows, shared, own = [], {}, {}
    for name, command in commands.items():
        given = [each for each in command.params if each.opts[0].startswith("-")]
        arguments = [each.metavar for each in command.params if each not in given]
        flags = [f"`{each.opts[0]}`" for each in given if each.opts[0] not in stage_of]
        rows.append(
            [f"`{' '.join([name, *arguments])}`", first_line(command.help), " ".join(flags)]
        )
        for each in given:
            if each.opts[0] in stage_of:
                shared[each.opts[0]] = [stage_of[each.opts[0]], usage(each), each.help]
            else:
                own.setdefault((usage(each), each.help), []).append(name)
    stages = sorted(shared.values(), key=lambda row: list(SHARED).index(row[0]))
    by_flag = sorted(own.items(), key=lambda item: item[0][0].strip("`-"))
    return {
        "commands": table(["Command", "What it does", "Its own options"], rows),
        "own options": table(
            ["Option", "For", "Meaning"],
            [[flag, ", ".join(names), text] for (flag, text), names in by_flag],
        ),
        "shared options": table(["For", "Option", "Meaning"], stages),
    }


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
