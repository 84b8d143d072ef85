"""The files and the line with which MOA repeats an evaluation."""

import json
import os
import re
import shlex
from dataclasses import asdict
from pathlib import Path

from moabridge.errors import CommandError, DataError
from moabridge.evaluation.protocol import Protocol
from moabridge.files import atomic_write, write_text
from moabridge.jvm import settings
from moabridge.jvm.provenance import Provenance
from moabridge.streams.stream import Stream

FORMAT = 1
DATA_FILE = "stream.arff"
_PLUGINS = re.compile(r"\b(?:SeededLearner|EvaluatePrequentialRealRows|ERDDM|PeriodicDetector)\b")


def replay_command(protocol: Protocol, stream: Stream) -> str:
    """Names the stream's own file if MOA reads that rightly, else the one that `export` writes."""
    if stream.arff_file is not None:
        from moabridge.streams.arff.moa_check import require_moa_reads

        try:
            require_moa_reads(stream.arff_file)
            return _file_command(protocol, stream, str(stream.arff_file))
        except (DataError, CommandError):
            pass
    return _file_command(protocol, stream, DATA_FILE)


def export(
    folder: Path, protocol: Protocol, stream: Stream, curve_text: str, provenance: Provenance
) -> str:
    _require_free(folder)
    if stream.is_generated:
        command = protocol.command(stream.command, stream.rows)
    else:
        data = folder.resolve() / DATA_FILE
        command = _file_command(protocol, stream, str(data))
        _write_data(stream, data)
    plugins = sorted(set(_PLUGINS.findall(protocol.command(None))))
    if plugins:
        with atomic_write(folder / settings.PLUGIN_JAR.name) as file:
            file.write(settings.PLUGIN_JAR.read_bytes())
    record = {"format": FORMAT, "command": command, "stream": stream.origin, **asdict(provenance)}
    write_text(folder / "run.json", json.dumps(record, indent=2) + "\n")
    write_text(folder / "command.txt", command + "\n")
    write_text(folder / "curve.csv", curve_text + "\n")
    write_text(folder / "README.txt", _instructions(command, plugins, provenance))
    return command


def _require_free(folder: Path) -> None:
    """An earlier export may be replaced; files of the same names from elsewhere may not."""
    record = folder / "run.json"
    if record.is_file() and b'"moabridge":' in record.read_bytes():
        return
    for name in DATA_FILE, "run.json", "command.txt", "curve.csv", "README.txt":
        if (folder / name).exists():
            raise DataError("would be overwritten; export to another folder", folder / name)


def _write_data(stream: Stream, path: Path) -> None:
    from moabridge.streams.arff.moa_check import require_moa_reads

    stream.to_arff(path)
    require_moa_reads(path)


def _file_command(protocol: Protocol, stream: Stream, path: str) -> str:
    return protocol.file_command(path, stream.schema.target, len(stream.schema.columns))


def _instructions(command: str, plugins: list[str], provenance: Provenance) -> str:
    jars = [*provenance.extra_jars, *(["moabridge.jar"] if plugins else []), "MOA/lib/*"]
    flags = ["-javaagent:MOA/lib/sizeofag-1.1.0.jar", *provenance.jvm_flags[1:]]
    shell = shlex.join(["java", *flags, "-cp", os.pathsep.join(jars), "moa.DoTask", command])
    needs = (
        f"It needs moabridge.jar, in this folder, on MOA's class path (for {', '.join(plugins)})."
        if plugins
        else "It runs in a MOA without moabridge.jar."
    )
    return f"""\
command.txt repeats this evaluation in MOA {provenance.moa}, and curve.csv is what it gives.
{needs}

In the GUI (`moabridge gui`): right-click the task line, choose "Enter configuration...",
paste the line from command.txt, and press Run.

From a shell in this folder, where MOA is the folder of your MOA install:

    {shell}
"""
