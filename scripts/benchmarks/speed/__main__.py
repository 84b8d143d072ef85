"""Races the contenders in turn, round after round, and checks that their figures are equal."""

import argparse
import math
import sys
import tempfile
from pathlib import Path
from statistics import median

from scripts.benchmarks.speed.contenders import Contender
from scripts.benchmarks.speed.races import RACES

_WARM_UP_SECONDS, _WARM_UP_RUNS = 4, 20


def race(name: str, contenders: list[Contender], rounds: int) -> None:
    for contender in contenders:
        spent = 0.0
        for _ in range(_WARM_UP_RUNS * contender.warm):
            if (spent := spent + contender.run()[0]) > _WARM_UP_SECONDS:
                break
    laps = [[contender.run() for contender in contenders] for _ in range(rounds)]
    figures = [
        figure
        for lap in laps
        for contender, (_, figure) in zip(contenders, lap, strict=True)
        if contender.same_figure
    ]
    # One side divides by the rows and the other by the rows and by 100.
    if not all(math.isclose(figure, figures[0], rel_tol=1e-12) for figure in figures):
        sys.exit(f"{name}: the figures differ: {figures}")
    for at, contender in enumerate(contenders):
        seconds = median(lap[at][0] for lap in laps)
        speed = median(lap[0][0] / lap[at][0] for lap in laps)
        print(
            f"| {name * (at == 0)} | {contender.name} | {seconds:.3f} | {speed:.2f} |", flush=True
        )


def main() -> None:
    by_name = {races.__name__: races for races in RACES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", nargs="*", help=f"default: all of {', '.join(by_name)}")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--data", type=Path, default="../shared/data", help="holds tabular/")
    args = parser.parse_args()
    if unknown := set(args.races) - set(by_name):
        parser.error(f"there is no race {unknown.pop()}")
    print(
        "| work | contender | seconds | times as fast as the first |\n| --- | --- | ---: | ---: |"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in args.races or by_name:
            for title, contenders in by_name[name](Path(folder), args.data):
                race(title, contenders, args.rounds)


main()
