"""The versions and flags that a result needs in order to be replayed."""

from dataclasses import dataclass
from functools import cache

from moabridge.jvm import settings
from moabridge.jvm.runtime import java_class
from moabridge.version import VERSION


@dataclass(frozen=True)
class Provenance:
    moabridge: str
    moa: str
    java: str
    jvm_flags: tuple[str, ...]
    extra_jars: tuple[str, ...]


@cache
def provenance() -> Provenance:
    java = java_class("java.lang.System").getProperty("java.version")
    chosen = settings.current()
    return Provenance(
        VERSION,
        java_class("moa.core.Globals").versionString.strip(),
        java,
        tuple(chosen.flags()),
        tuple(map(str, chosen.jars)),
    )
