"""The MOA task line of a prequential evaluation."""

from dataclasses import dataclass

from moabridge.task_line import quote


@dataclass(frozen=True)
class Protocol:
    """Everything about an evaluation but its stream."""

    learner: str
    detector: str | None
    evaluator: str | None
    seed: int | None
    every: int
    delay: int
    regression: bool
    skips_synthetic: bool

    @property
    def full_learner(self) -> str:
        learner = self.learner
        if self.seed is not None:
            learner = f"meta.SeededLearner -l {quote(learner)} -r {self.seed}"
        if self.detector is not None:
            detector = quote(self.detector)
            learner = f"drift.DriftDetectionMethodClassifier -l {quote(learner)} -d {detector}"
        return learner

    def command(self, stream: str | None, rows: int | None = None) -> str:
        """The stock task wherever it can do the job, so that the line runs in any MOA."""
        if self.regression:
            words = ["EvaluatePrequentialRegression"]
        elif self.skips_synthetic:
            words = ["EvaluatePrequentialRealRows"]
        else:
            words = ["EvaluatePrequentialDelayed -p 0" if self.delay else "EvaluatePrequential"]
        settings = {
            "-k": str(self.delay) if self.delay else None,
            "-l": self.full_learner,
            "-s": stream,
            "-e": self.evaluator,
            "-i": str(rows or -1),
            "-f": str(self.every),
        }
        words += [f"{flag} {quote(value)}" for flag, value in settings.items() if value]
        return " ".join(words)

    def file_command(self, path: str, target: int, columns: int) -> str:
        reader = "MarkedArffFileStream" if self.skips_synthetic else "ArffFileStream"
        target_option = "" if target == columns - 1 else f" -c {target + 1}"
        return self.command(f"{reader} -f {quote(path)}{target_option}")
