"""An archive of ready-parsed Java classes, which takes a third off the JVM's start.

The first process lists the classes that it loads, and as it exits has them archived in the
background. Like compiled Python, the archive lives in __pycache__, and all works without it.
"""

import atexit
import os
import subprocess
import sys
import time
import warnings
import zlib
from contextlib import suppress
from pathlib import Path

import jpype

from moabridge.jvm import settings

_FOLDER = Path(__file__).parent / "__pycache__"
_RETRY_SECONDS = 600
_DEFAULT = settings.Settings()


def flags(chosen: settings.Settings) -> list[str]:
    """The flags that use the archive, or that prepare its making."""
    if chosen.class_path() != _DEFAULT.class_path() or chosen.java_home != _DEFAULT.java_home:
        return []
    if not str(_class_path()).isascii():
        return []  # JPype then loads classes itself, and turns sharing off.
    archive = _archive()
    if archive.is_file():
        return [f"-XX:SharedArchiveFile={archive}"]
    class_list = archive.with_suffix(".classes")
    try:
        _FOLDER.mkdir(exist_ok=True)
        if class_list.exists() and time.time() - class_list.stat().st_mtime > _RETRY_SECONDS:
            class_list.unlink()
        class_list.touch(exist_ok=False)
    except OSError:
        return []  # The folder is read-only, or another process is at it.
    atexit.register(_build_in_background)
    return [f"-XX:DumpLoadedClassList={class_list}"]


def _class_path() -> list[Path]:
    return [*_DEFAULT.class_path(), Path(jpype.__file__).resolve().parent.parent / "org.jpype.jar"]


def _archive() -> Path:
    """Java refuses an archive once any jar has changed or moved, so the name follows them."""
    files = [_DEFAULT.java_home / "release", *_class_path()]
    stamps = [(file, file.stat().st_mtime_ns) for file in files]
    return _FOLDER / f"java-{zlib.crc32(repr(stamps).encode()):08x}.jsa"


def _build_in_background() -> None:
    if not jpype.isJVMStarted():
        return
    quiet = subprocess.DEVNULL
    with suppress(OSError), warnings.catch_warnings(action="ignore", category=ResourceWarning):
        command = [sys.executable, "-P", "-m", __name__]
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)


def build() -> None:
    archive = _archive()
    draft = archive.with_suffix(f".{os.getpid()}.tmp")
    command = [str(_DEFAULT.java), "-Xshare:dump", "-cp", os.pathsep.join(map(str, _class_path()))]
    # As the agents and JPype will have it, or Java sets part of the archive aside.
    command += ["--add-modules=java.instrument", "--enable-native-access=ALL-UNNAMED"]
    command += [f"-XX:SharedClassListFile={archive.with_suffix('.classes')}"]
    subprocess.run([*command, f"-XX:SharedArchiveFile={draft}"], check=True)
    draft.replace(archive)
    for stale in set(_FOLDER.glob("java-*")) - {archive}:
        stale.unlink()


if __name__ == "__main__":
    build()
