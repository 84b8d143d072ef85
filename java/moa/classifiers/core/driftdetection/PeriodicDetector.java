package moa.classifiers.core.driftdetection;

import com.github.javacliparser.IntOption;
import moa.core.ObjectRepository;
import moa.tasks.TaskMonitor;

/**
 * A control that raises an alarm on a timer. A detector that cannot beat it has shown only that
 * resets help. At its default it gives the counts and delays in the ERDDM paper's ERDDM column.
 */
public class PeriodicDetector extends AbstractChangeDetector {
    private static final long serialVersionUID = 1L;

    public IntOption periodOption = new IntOption("period", 'p',
            "Rows between alarms. An alarm waits while every row since the last was an error.",
            128, 1, Integer.MAX_VALUE);

    // Both count the row of the last alarm, so the first alarm comes at row period + 1.
    private long rows;
    private double errors;

    @Override
    public String getPurposeString() {
        return "A control, not a detector: raises an alarm at a fixed period, drift or no drift.";
    }

    @Override
    public void resetLearning() {
        super.resetLearning();
        rows = 0;
        errors = 0;
    }

    @Override
    public void input(double error) {
        rows++;
        errors += error;
        estimation = errors / rows;
        isChangeDetected = rows > periodOption.getValue() && errors != rows;
        if (isChangeDetected) {
            rows = 1;
            errors = error;
        }
    }

    @Override
    public void getDescription(StringBuilder out, int indent) {
        out.append("An alarm every ").append(periodOption.getValue()).append(" rows");
    }

    @Override
    protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
        resetLearning();
    }
}
