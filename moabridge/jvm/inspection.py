"""What a parsed task or stream will read, write and start, found before it runs."""

from dataclasses import dataclass, field
from pathlib import Path

import jpype

from moabridge.errors import CommandError, DataError
from moabridge.jvm import catalog, options, settings
from moabridge.jvm.runtime import Java, class_name, java_class

# The classes that MOA's models are made of. Any other could run code while it loads.
_MODEL_CLASSES = (
    "moa.**;com.yahoo.labs.samoa.**;com.github.javacliparser.*;weka.**;meka.**;Jama.*;"
    "org.apache.commons.math3.**;no.uib.cipr.matrix.**;com.google.common.collect.*;"
    "java.lang.*;java.math.*;java.util.*;java.util.concurrent.**;java.io.File"
)


@dataclass
class Inspection:
    arff_files: list[Path] = field(default_factory=list)
    output_options: list[Java] = field(default_factory=list)
    threaded_parts: list[Java] = field(default_factory=list)

    def require_readable_arff(self) -> None:
        for path in dict.fromkeys(self.arff_files):
            from moabridge.streams.arff.moa_check import require_moa_reads

            require_moa_reads(path)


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
            found.threaded_parts.append(owner)
    return found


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


def _load_model(path: Path, option: Java) -> Java:
    if not path.is_file():
        raise DataError("no such file", path)
    extensions = [name for jar in settings.current().jars for name in catalog.class_names_in(jar)]
    allowed = ";".join([_MODEL_CLASSES, *(f"{name};{name}$*" for name in extensions), "!*"])
    try:
        with java_class("java.io.FileInputStream")(str(path)) as file:
            unzipped = java_class("java.util.zip.GZIPInputStream")(file)
            objects = java_class("java.io.ObjectInputStream")(unzipped)
            objects.setObjectInputFilter(
                java_class("java.io.ObjectInputFilter$Config").createFilter(allowed)
            )
            model = objects.readObject()
    except jpype.JException as error:
        if "REJECTED" in str(error):
            raise DataError("holds a class that no MOA model needs; not loaded", path) from None
        raise DataError(f"not a model that this MOA can load ({error})", path) from None
    if not option.getRequiredType().isInstance(model):
        raise DataError(f"holds no {option.getRequiredType().getSimpleName()}", path)
    return model
