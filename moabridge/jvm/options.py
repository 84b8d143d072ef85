"""Option strings to MOA objects, with the true cause where one is wrong."""

import re
from collections.abc import Iterator

import jpype

from moabridge import task_line
from moabridge.errors import CommandError
from moabridge.jvm import catalog
from moabridge.jvm.runtime import Java, causes, java_class, moa_error


def create(text: str, base: str, extra_options: list[Java] | None = None) -> Java:
    """The object that `text` names, which must be a `base`. It is not yet prepared for use."""
    text = task_line.clean(text)
    required = java_class(base).class_
    try:
        return java_class("moa.options.ClassOption").cliStringToObject(
            text, required, extra_options
        )
    except jpype.JException as error:
        if isinstance(causes(error)[-1], java_class("java.lang.Error")):
            raise moa_error(error) from None
        raise CommandError(task_line.unbalanced(text) or _explain(error, required)) from None


def walk(instance: Java) -> Iterator[tuple[Java, Java]]:
    """Each option of `instance` and of the objects nested in it, with its owner."""
    for option in catalog.options_of(instance):
        is_list = isinstance(option, java_class("com.github.javacliparser.ListOption"))
        for single in option.getList() if is_list else [option]:
            yield instance, single
            if hasattr(single, "getPreMaterializedObject"):
                yield from walk(single.getPreMaterializedObject())


def _explain(error: Java, required: Java) -> str:
    """MOA wraps the cause once for each level of nesting; follow it down, noting where we are."""
    chain = causes(error)
    owner_name, owner = "", None
    for message in (cause.getMessage() or "" for cause in chain):
        if match := re.match(r"Problem with options to '(.*)'\.", message):
            owner_name, owner = match[1], _instance(match[1], required)
        elif (match := re.match(r"Problems with option: (.*)", message)) and owner is not None:
            option = owner.getOptions().getOption(match[1])
            required = option.getRequiredType() if hasattr(option, "getRequiredType") else required
    root = chain[-1].getMessage() or str(chain[-1].toString())
    if match := re.match(r"Class not found: (.*)", root):
        if not match[1]:
            return f"An option of {owner_name} lacks its value."
        near = catalog.suggestion(match[1], catalog.names_of_type(required))
        return f"Unknown class {match[1]}{near}"
    if isinstance(chain[-1], java_class("java.lang.NumberFormatException")):
        value = re.search(r'"(.*)"', root)
        given = repr(value[1]) if value and value[1] else "nothing"
        root = f"an option needs a number (whole, if it is a count), but got {given}"
    elif root.startswith("Unknown option"):
        known = (f"-{each.getCLIChar()} {each.getName()}" for each in catalog.options_of(owner))
        root += f". Its options: {', '.join(known) or 'none'}."
    elif root.endswith("MultiClassClassifier."):
        root += " A regressor needs a numeric target, and EvaluatePrequentialRegression."
    elif root.endswith("Regressor."):
        root += " A numeric target needs a regressor; if it is a class, pass regression=False."
    elif root.startswith("Expecting option"):
        root += " Put a value that has spaces in parentheses."
    return f"{owner_name}: {root}" if owner_name else root


def _instance(name: str, required: Java) -> Java:
    try:
        return java_class("moa.options.ClassOption").cliStringToObject(name, required, None)
    except jpype.JException:
        return None
