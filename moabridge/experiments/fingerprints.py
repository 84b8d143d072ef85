"""Hashes of all that a run's figures depend on, so that a stored run is never stale."""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path

from moabridge.jvm import settings
from moabridge.version import VERSION


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file, or of all the files in a folder."""
    if path.is_dir():
        return digest({inner.name: file_digest(inner) for inner in path.iterdir()})
    if not path.is_file():
        return "missing"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_digests(paths: Iterable[str | Path]) -> dict[str, str]:
    return {str(path): file_digest(Path(path)) for path in paths}


def versions() -> dict[str, str]:
    """The software in use. The heap size is left out: a run that ends has the same figures."""
    chosen = settings.current()
    release = chosen.java_home / "release"
    java = re.search(r'JAVA_VERSION="(.*)"', release.read_text() if release.is_file() else "")
    return {
        "moabridge": VERSION,
        "java": java[1] if java else "unknown",
        "jvm_flags": " ".join(chosen.jvm_flags),
        "moa_jar": file_digest(chosen.moa),
        "moabridge_jar": file_digest(settings.PLUGIN_JAR),
        "extra_jars": " ".join(map(file_digest, chosen.jars)),
    }


def oversampling_versions() -> dict[str, str]:
    """Random numbers and the order of equally near neighbours may change with these."""
    from importlib.metadata import version

    return {name: version(name) for name in ("numpy", "scipy")}
