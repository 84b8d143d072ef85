"""What MOA offers, read from the jars themselves."""

import difflib
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jpype

from moabridge.errors import CommandError
from moabridge.jvm import settings
from moabridge.jvm.runtime import Java, java_class, java_errors

KINDS = {
    "tasks": "moa.tasks.Task",
    "learners": "moa.classifiers.Classifier",
    "detectors": "moa.classifiers.core.driftdetection.ChangeDetector",
    "streams": "moa.streams.ExampleStream",
    "filters": "moa.streams.filters.StreamFilter",
    "evaluators": "moa.evaluation.LearningPerformanceEvaluator",
    "clusterers": "moa.clusterers.Clusterer",
}
_PUBLIC, _ABSTRACT = 0x1, 0x400


@dataclass(frozen=True)
class OptionInfo:
    flag: str
    name: str
    default: str | None
    purpose: str
    choices: tuple[str, ...] = ()

    def __str__(self) -> str:
        default = f" (default: {self.default})" if self.default else ""
        choices = f"\n      One of: {', '.join(self.choices)}" if self.choices else ""
        return f"  {self.flag} {self.name}{default}\n      {self.purpose}{choices}"


@dataclass(frozen=True, repr=False)
class Description:
    name: str
    purpose: str
    options: tuple[OptionInfo, ...]

    def __repr__(self) -> str:
        options = "\n".join(map(str, self.options)) or "No options."
        return "\n".join(filter(None, [self.name, self.purpose])) + f"\n\n{options}"


def list_classes(kind: str = "learners") -> list[str]:
    """The names that a task line takes for one of KINDS, extension jars included."""
    matches = [name for name in KINDS if name in (kind.lower(), f"{kind.lower()}s")]
    if not matches:
        raise CommandError(f"Unknown kind {kind!r}: choose from {', '.join(KINDS)}.")
    with java_errors():
        return names_of_type(java_class(KINDS[matches[0]]).class_)


def describe(name: str) -> Description:
    """A class's purpose and options. `name` may leave out any leading part of the package."""
    found = [full for full in _classes() if f".{full}".endswith(f".{name}")]
    if not found:
        names = [short for kind in KINDS for short in list_classes(kind)]
        raise CommandError(f"MOA has no class {name}{suggestion(name, names)}")
    if len(found) > 1:
        kinds = [(java_class(base).class_, full) for base in KINDS.values() for full in found]
        exact = {full for base, full in kinds if _short_name(full, base) == name}
        if len(exact) != 1:
            raise CommandError(f"{name} could be {' or '.join(found)}.")
        found = list(exact)
    with java_errors():
        instance = _classes()[found[0]].getConstructor().newInstance()
        purpose = instance.getPurposeString() if hasattr(instance, "getPurposeString") else ""
        return Description(found[0], purpose, tuple(map(_option_info, options_of(instance))))


def options_of(instance: Java) -> list[Java]:
    has_options = isinstance(instance, java_class("moa.options.OptionHandler"))
    return list(instance.getOptions().getOptionArray()) if has_options else []


def names_of_type(base: Java) -> list[str]:
    found = (name for name, loaded in _classes().items() if base.isAssignableFrom(loaded))
    return sorted(_short_name(name, base) for name in found)


def suggestion(wrong: str, names: list[str]) -> str:
    """The end of a sentence that says `wrong` was not found."""
    by_last_part: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        by_last_part.setdefault(name.rpartition(".")[2].lower(), []).append(name)
    wanted = wrong.rpartition(".")[2].lower()[:100]
    near = difflib.get_close_matches(wanted, by_last_part, n=1, cutoff=0.9)
    near = near or difflib.get_close_matches(wanted, by_last_part, n=3, cutoff=0.68)
    if not near:
        return ". See `moabridge list`; an extension's jar is added with --jar or configure(jars=)."
    return f": did you mean {' or '.join(name for key in near for name in by_last_part[key])}?"


def class_names_in(jar: Path) -> list[str]:
    """The top-level classes in a jar, or in a folder of classes."""
    if jar.is_dir():
        files = [file.relative_to(jar).as_posix() for file in jar.rglob("*.class")]
    elif zipfile.is_zipfile(jar):
        with zipfile.ZipFile(jar) as archive:
            files = archive.namelist()
    else:
        raise CommandError(f"{jar} is not a jar.")
    top_level = (file for file in files if file.endswith(".class") and "$" not in file)
    return [file.removesuffix(".class").replace("/", ".") for file in top_level]


def _option_info(option: Java) -> OptionInfo:
    choices = option.getOptionLabels() if hasattr(option, "getOptionLabels") else ()
    return OptionInfo(
        f"-{option.getCLIChar()}",
        option.getName(),
        option.getDefaultCLIString(),
        option.getPurpose(),
        tuple(choices),
    )


def _short_name(name: str, base: Java) -> str:
    return name.removeprefix(f"{base.getPackage().getName()}.")


@cache
def _classes() -> dict[str, Java]:
    """Every class that a task line can name."""
    chosen = settings.current()
    moa_object = java_class("moa.MOAObject").class_
    for_name, loader = java_class("java.lang.Class").forName, moa_object.getClassLoader()
    found = {}
    for jar in [*chosen.jars, settings.PLUGIN_JAR, chosen.moa]:
        for name in class_names_in(jar):
            if name.startswith(("moa.gui.", "moabridge.")):
                continue
            try:
                loaded = for_name(name, False, loader)
                concrete = loaded.getModifiers() & (_PUBLIC | _ABSTRACT) == _PUBLIC
                if concrete and moa_object.isAssignableFrom(loaded) and loaded.getConstructor():
                    found[name] = loaded
            except jpype.JException:
                continue  # It needs arguments, or a library that is absent.
    return found
