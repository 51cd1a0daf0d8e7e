"""Read the library's names and the command's options off the code."""

import inspect
from dataclasses import fields, is_dataclass

import click

import outliers
from outliers.cli.main import outliers as root
from outliers.scrapers.repairing.results import Candidate, Sighting
from outliers.scrapers.verifying.field_profile import FieldProfile
from outliers.watching.changes.differences import Edit, Held

# The other classes are results: users read them, and do not make them.
MADE_BY_USERS = ("Detector", "Dictionary", "Document", "Recipe")
INSIDE_RESULTS = (Candidate, Edit, FieldProfile, Held, Sighting)


def library():
    yield "import outliers", outliers.__all__
    for thing in (*(getattr(outliers, name) for name in outliers.__all__), *INSIDE_RESULTS):
        name = thing.__name__
        if inspect.isfunction(thing) or name in MADE_BY_USERS:
            yield f"{name}()", arguments_of(thing)
        if inspect.isclass(thing):
            yield name, members_of(thing)
            for member in public(vars(thing)):
                if inspect.isroutine(method := getattr(thing, member)):
                    yield f"{name}.{member}()", arguments_of(method)
    fitted = outliers.Detector().fit(["oven flour", "oven salt", "oven sugar", "mast keel"])
    yield "Detector", [name for name in public(vars(fitted)) if name.endswith("_")]


def public(names):
    return [name for name in names if not name.startswith("_")]


def members_of(kind):
    own = [field.name for field in fields(kind)] if is_dataclass(kind) else []
    bases = [f"is-{base.__name__}" for base in kind.__bases__ if base is not object]
    return [*public([*own, *vars(kind), *inspect.get_annotations(kind)]), *bases]


def arguments_of(function):
    """Give a positional argument with its place, and an optional one with its default."""
    given = inspect.signature(function).parameters
    for place, name in enumerate(one for one in public(given) if one != "self"):
        argument = given[name]
        lead = "" if argument.kind is argument.KEYWORD_ONLY else f"{place}."
        star = "*" * (argument.kind is argument.VAR_POSITIONAL)
        default = "" if argument.default is argument.empty else f"={argument.default!r}"
        yield f"{lead}{star}{name}{default}"


def commands(command=root, name="outliers"):
    yield name, [word for parameter in command.params for word in spellings_of(parameter)]
    if isinstance(command, click.Group):
        context = click.Context(command)
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), f"{name} {child}")


def spellings_of(parameter):
    many = "..." * (parameter.multiple or parameter.nargs < 0)
    if isinstance(parameter, click.Argument):
        return [f"ARGUMENT{many}" if parameter.required else f"[ARGUMENT{many}]"]
    flags = parameter.opts + parameter.secondary_opts
    if parameter.is_flag:
        return flags
    values = getattr(parameter.type, "choices", ["VALUE"])
    return [f"{flag}={value}{many}{'!' * parameter.required}" for flag in flags for value in values]
