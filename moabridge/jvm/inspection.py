"""What a parsed task or stream will read, write and start, found before it runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import jpype

from moabridge.errors import CommandError, DataError
from moabridge.jvm import catalog, options, settings
from moabridge.jvm.runtime import Java, class_name, java_class

# The classes that MOA's models are made of. Any other could run code while it loads.
_MODEL_CLASSES = (
    r"(?:moa|com\.yahoo\.labs\.samoa|com\.github\.javacliparser|weka|meka|Jama)\.[\w.$]+"
    r"|(?:org\.apache\.commons\.math3|no\.uib\.cipr\.matrix|com\.google\.common\.collect)\.[\w.$]+"
    r"|java\.(?:lang|math|util|util\.concurrent(?:\.atomic|\.locks)?)\.[\w$]+|java\.io\.File"
    r"|boolean|int|long|float|double"
)


@dataclass
class Inspection:
    arff_files: list[Path] = field(default_factory=list)
    output_options: list[Java] = field(default_factory=list)
    holders: list[Java] = field(default_factory=list)
    """The parts that start a thread pool or open a file."""
    limits_memory: bool = False

    def require_readable_arff(self) -> None:
        for path in dict.fromkeys(self.arff_files):
            from moabridge.streams.arff.moa_check import require_moa_reads

            require_moa_reads(path)

    def release(self) -> None:
        """MOA never stops an ensemble's pool, nor closes a file that it did not read to the end."""
        for holder in self.holders:
            for pool in _held(holder, "java.util.concurrent.ExecutorService"):
                pool.shutdownNow()
            for reader in _held(holder, "java.io.Reader"):
                reader.close()


def _held(holder: Java, type_name: str) -> Iterator[Java]:
    owner, wanted = holder.getClass(), java_class(type_name).class_
    while owner is not None:
        for member in owner.getDeclaredFields():
            if wanted.isAssignableFrom(member.getType()):
                member.setAccessible(True)
                if (value := member.get(holder)) is not None:
                    yield value
        owner = owner.getSuperclass()


def inspect(instance: Java) -> Inspection:
    """Walk the options of `instance`, loading on the way each saved model that one names."""
    found = Inspection()
    for owner, option in options.walk(instance):
        if isinstance(option, java_class("com.github.javacliparser.FileOption")):
            _note_file(found, owner, option)
        elif hasattr(option, "getPreMaterializedObject"):
            if isinstance(saved := option.getPreMaterializedObject(), java_class("java.io.File")):
                option.setCurrentObject(_load_model(Path(saved.getPath()), option))
        elif "jobs" in option.getName().lower():
            found.holders.append(owner)
        elif option.getName() in ("maxByteSize", "maxMemory") and not _is_default(option):
            found.limits_memory = True
    return found


def _is_default(option: Java) -> bool:
    return bool(option.getValueAsCLIString() == option.getDefaultCLIString())


def _note_file(found: Inspection, owner: Java, option: Java) -> None:
    name = option.getValue()
    if option.isOutputFile():
        found.output_options += [option] if name else []
    elif class_name(owner).endswith("ArffFileStream"):
        if not name:
            raise CommandError(f"{class_name(owner)} needs a file: -f FILE.")
        if not Path(name).is_file():
            raise DataError("no such file", name)
        found.arff_files.append(Path(name))
        found.holders.append(owner)


def _load_model(path: Path, option: Java) -> Java:
    if not path.is_file():
        raise DataError("no such file", path)
    extensions = [name for jar in settings.current().jars for name in catalog.class_names_in(jar)]
    allowed = "|".join(
        [_MODEL_CLASSES, *(rf"{re.escape(name)}(?:\$[\w$]+)?" for name in extensions)]
    )
    model_input = java_class("moabridge.ModelInput")
    try:
        with java_class("java.io.FileInputStream")(str(path)) as file:
            unzipped = java_class("java.util.zip.GZIPInputStream")(file)
            model = model_input(unzipped, allowed).readObject()
    except jpype.JException as error:
        refused = model_input.REFUSED in str(error)
        problem = "not loaded" if refused else "not a model that this MOA can load"
        raise DataError(f"{problem}: {error.getMessage() or error}", path) from None
    if not option.getRequiredType().isInstance(model):
        raise DataError(f"holds no {option.getRequiredType().getSimpleName()}", path)
    return model
