package moabridge;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import moa.classifiers.Classifier;
import moa.classifiers.drift.DriftDetectionMethodClassifier;
import moa.core.Measurement;

/** Notes the real rows at which a learner's drift detector warns and alarms. */
public final class RecordingLearner extends DelegatingLearner {
    private static final long serialVersionUID = 1L;

    private final RecordingEvaluator scores;
    private final DriftDetectionMethodClassifier detecting;
    private final transient LongStream.Builder alarms = LongStream.builder();
    private final transient LongStream.Builder warnings = LongStream.builder();
    private boolean warning;
    private transient Measurement[] measured;

    public RecordingLearner(Classifier learner, RecordingEvaluator scores) {
        this.learner = learner;
        this.scores = scores;
        detecting = learner instanceof DriftDetectionMethodClassifier
                ? (DriftDetectionMethodClassifier) learner : null;
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        // The task looks for a cancel only every ten real rows, which a slow learner makes long.
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
        learner.trainOnInstance(row);
        // A row that MOA skips leaves the state of the row before it.
        if (detecting == null || row.classIsMissing() || !(row.weight() > 0)) {
            return;
        }
        if (detecting.isChangeDetected()) {
            alarms.add(scores.realRows());
        }
        if (detecting.isWarningDetected() && !warning) {
            warnings.add(scores.realRows());
        }
        warning = detecting.isWarningDetected();
    }

    public long[] alarms() {
        return alarms.build().toArray();
    }

    /** The first row of each run of warnings. */
    public long[] warnings() {
        return warnings.build().toArray();
    }

    /**
     * For each curve row the task asks for the size and then for the measurements, which hold the
     * size again. One walk through the model serves both.
     */
    @Override
    public long measureByteSize() {
        measured = learner.getModelMeasurements();
        Measurement size = Measurement.getMeasurementNamed("model serialized size (bytes)", measured);
        return size == null ? 0 : (long) size.getValue();
    }

    @Override
    public Measurement[] getModelMeasurements() {
        Measurement[] measurements = measured == null ? learner.getModelMeasurements() : measured;
        measured = null;
        return measurements;
    }
}
