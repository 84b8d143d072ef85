"""What a parsed task or stream will read, write and start, found before it runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from moabridge.errors import CommandError, DataError
from moabridge.jvm import options
from moabridge.jvm.runtime import Java, class_name, java_class
from moabridge.jvm.saved_models import load_model


@dataclass
class Inspection:
    inputs: list[Path] = field(default_factory=list)
    outputs: list[Path] = field(default_factory=list)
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
                found.inputs.append(path := Path(saved.getPath()))
                option.setCurrentObject(load_model(path, option))
        elif "jobs" in option.getName().lower():
            found.holders.append(owner)
        elif option.getName() in ("maxByteSize", "maxMemory") and not _is_default(option):
            found.limits_memory = True
    return found


def _is_default(option: Java) -> bool:
    return bool(option.getValueAsCLIString() == option.getDefaultCLIString())


def _note_file(found: Inspection, owner: Java, option: Java) -> None:
    if name := option.getValue():
        (found.outputs if option.isOutputFile() else found.inputs).append(Path(name))
    if option.isOutputFile():
        found.output_options += [option] if name else []
    elif class_name(owner).endswith("ArffFileStream"):
        if not name:
            raise CommandError(f"{class_name(owner)} needs a file: -f FILE.")
        if not Path(name).is_file():
            raise DataError("no such file", name)
        found.arff_files.append(Path(name))
        found.holders.append(owner)
