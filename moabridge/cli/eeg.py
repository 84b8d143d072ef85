import argparse
import sys
import warnings
from pathlib import Path
from typing import Any

import moabridge as mb
from moabridge.errors import CommandError
from moabridge.tables import format_table

_READING = "labels", "overrides", "events", "window", "features", "signals"
_EVALUATION = "detector", "seed", "delay"
_ALARMS = "consecutive", "grace", "refractory"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="EDF or BDF files, or folders")
    parser.add_argument("-o", "--output", metavar="FILE", help="write .arff, .csv or .parquet")

    group = parser.add_argument_group(
        "labels", "by default, the label file beside each recording, or else its annotations"
    )
    source = group.add_mutually_exclusive_group()
    source.add_argument(
        "--labels",
        metavar="FILE",
        help="a Siena list, CHB-MIT summary, BIDS events.tsv, EDF+ file or table of intervals",
    )
    source.add_argument(
        "--seizure",
        dest="labels",
        action="append",
        nargs=2,
        type=float,
        metavar=("ONSET", "END"),
        help="a seizure, in seconds; repeat for more",
    )
    source.add_argument(
        "--no-seizures", dest="labels", action="store_const", const=[], help="there is none"
    )
    group.add_argument("--events", nargs="+", metavar="NAME", help="the events that are seizures")
    group.add_argument(
        "--overrides", metavar="FILE", help="a table of file,onset,end, used for the files it names"
    )

    group = parser.add_argument_group("features")
    group.add_argument("--window", type=float, metavar="SECONDS", help="a row's length (1)")
    group.add_argument(
        "--features",
        choices=["amplitude", "bands"],
        help="one amplitude a signal (the default), or five band powers",
    )
    group.add_argument(
        "--signals",
        nargs="+",
        metavar="LABEL",
        help='or a pattern such as "EEG *" (all in every file)',
    )
    group.add_argument("--oversampler", help='such as "EWMCD-B chunk_size=400"')

    group = parser.add_argument_group("evaluation", "test then train, and score by row and seizure")
    group.add_argument("-l", "--learner", help="MOA's option string, such as trees.HoeffdingTree")
    group.add_argument("-d", "--detector", help="a drift detector around the learner")
    group.add_argument("--seed", type=int, help="for the learner")
    group.add_argument("--delay", type=int, metavar="ROWS", help="until a label is learnt (0)")
    group.add_argument(
        "--consecutive", type=int, metavar="ROWS", help="predicted as seizure for an alarm (1)"
    )
    group.add_argument(
        "--grace", type=float, metavar="SECONDS", help="after a seizure, no alarm is false (60)"
    )
    group.add_argument(
        "--refractory", type=float, metavar="SECONDS", help="between false alarms counted (30)"
    )


def run(args: argparse.Namespace) -> None:
    from moabridge.eeg.events import check_alarm_rule
    from moabridge.oversampling import parse_oversampler
    from moabridge.streams.sources import writer_for

    write = writer_for(args.output) if args.output else None
    _check(args)
    check_alarm_rule(**_given(args, _ALARMS))
    oversampler = parse_oversampler(args.oversampler or "none")
    with warnings.catch_warnings(action="ignore", category=mb.eeg.EegWarning):
        windows = mb.eeg.read_edf(args.paths, **_given(args, _READING))
    for note in windows.notes:
        print(f"moabridge: note: {note}", file=sys.stderr)
    stream = oversampler.transform(windows) if oversampler else windows
    print(_summary(windows))
    if write:
        write(stream, args.output)
    if args.learner:
        result = mb.evaluate_prequential(stream, args.learner, **_given(args, _EVALUATION))
        scores = mb.eeg.score_events(result, **_given(args, _ALARMS))
        print(f"\n{result}\n\n{scores}")
    seizures = scores.table if args.learner else windows.seizures()
    if len(seizures):
        print("\n" + format_table(list(seizures.columns), seizures.itertuples(index=False)))


def _check(args: argparse.Namespace) -> None:
    if not args.learner and (unused := _given(args, _EVALUATION + _ALARMS)):
        raise CommandError(f"--{next(iter(unused))} needs --learner")
    if args.output and Path(args.output).exists():
        inputs = [name for name in (args.labels, args.overrides) if isinstance(name, str)]
        if any(Path(args.output).samefile(name) for name in [*args.paths, *inputs]):
            raise CommandError(f"{args.output} is an input; write to another file")


def _given(args: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _summary(stream: "mb.eeg.EegStream") -> str:
    spans = stream.spans
    figures = {
        "recordings": len(spans),
        "hours": sum(span.rows * span.window for span in spans) / 3600,
        "rows": stream.rows,
        "features": len(stream.schema.columns) - 1,
        "seizures": sum(len(span.seizures) for span in spans),
        "seizure rows": sum(int(span.labels().sum()) for span in spans),
    }
    return format_table(list(figures), [list(figures.values())])
