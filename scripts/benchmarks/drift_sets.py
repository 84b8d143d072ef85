"""The drifting streams that ERDDM was tuned on, and the held-out ones that it is reported on."""

from dataclasses import dataclass

import moabridge as mb

TOLERANCE = 1000
# A generator with the option that picks its concept, and that option's values in turn.
CONCEPTS = {
    "tuning": {
        "AgrawalGenerator -f": (1, 2, 3, 4, 5),
        "HyperplaneGenerator -k 0 -i": (1, 2, 3, 4, 5),
        "LEDGeneratorDrift -d": (1, 3, 5, 7),
        "MixedGenerator -f": (1, 2),
        "RandomRBFGenerator -r": (1, 2, 3, 4, 5),
        "RandomTreeGenerator -r": (1, 2, 3, 4, 5),
        "SEAGenerator -f": (1, 2, 3, 4),
        "SineGenerator -f": (1, 2, 3, 4),
        "STAGGERGenerator -f": (1, 2, 3),
        "AgrawalGenerator -p 0.1 -f": (6, 7, 3, 8, 9),
        "HyperplaneGenerator -k 0 -a 6 -n 10 -i": (11, 12, 13, 14, 15),
        "LEDGeneratorDrift -n 15 -d": (0, 4, 7, 2, 6),
        "RandomRBFGenerator -c 3 -n 20 -r": (11, 12, 13, 14, 15),
        "SEAGenerator -p 5 -f": (4, 3, 2, 1),
    },
    "held-out": {
        "AgrawalGenerator -p 0.02 -f": (5, 2, 7, 4, 6),
        "HyperplaneGenerator -k 0 -a 8 -n 8 -i": (21, 22, 23, 24, 25),
        "LEDGeneratorDrift -n 12 -d": (2, 6, 0, 3, 7),
        "MixedGenerator -b -f": (1, 2),
        "RandomRBFGenerator -c 4 -n 30 -r": (21, 22, 23, 24, 25),
        "RandomTreeGenerator -c 3 -r": (21, 22, 23, 24, 25),
        "SEAGenerator -p 8 -f": (2, 3, 4, 1, 3),
        "SineGenerator -s -f": (3, 1, 4, 2),
        "STAGGERGenerator -b -f": (2, 1, 3),
        "WaveformGeneratorDrift -d": (3, 14, 6, 20, 10),
    },
}
FIRST_SEED = {"tuning": 1, "held-out": 201}


@dataclass(frozen=True)
class Layout:
    """Five stretches of `spacing` rows, with a drift between each two unless `width` is 0."""

    spacing: int
    width: int

    @property
    def kind(self) -> str:
        return {0: "no drift", 1: "abrupt"}.get(self.width, "gradual")


def drift_stream(part: str, generator: str, layout: Layout, repeat: int) -> mb.Stream:
    concepts = [f"generators.{generator} {value}" for value in CONCEPTS[part][generator]]
    rows, seed = 5 * layout.spacing, FIRST_SEED[part] + repeat
    if not layout.width:
        return mb.drifting([concepts[repeat % len(concepts)]], rows, seed=seed)
    return mb.drifting(concepts, rows, every=layout.spacing, width=layout.width, seed=seed)
