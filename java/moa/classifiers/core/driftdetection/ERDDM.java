package moa.classifiers.core.driftdetection;

import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import moa.core.ObjectRepository;
import moa.tasks.TaskMonitor;

/** The Enhanced Reactive Drift Detection Method: RDDM's skeleton around a Page-Hinkley test. */
public class ERDDM extends AbstractChangeDetector {
    private static final long serialVersionUID = 1L;

    public IntOption minNumInstancesOption = new IntOption("minNumInstances", 'n',
            "Rows of a concept to see before testing.", 129, 1, Integer.MAX_VALUE);
    public FloatOption warningLevelOption = new FloatOption("warningLevel", 'w',
            "Scales the warning threshold.", 1.773, 0, 100);
    public FloatOption driftLevelOption = new FloatOption("driftLevel", 'o',
            "Scales the drift threshold.", 2.258, 0, 100);
    public IntOption maxSizeConceptOption = new IntOption("maxSizeConcept", 'x',
            "Rows after which the error rate is recalculated.", 40000, 1, Integer.MAX_VALUE);
    public IntOption minSizeStableConceptOption = new IntOption("minSizeStableConcept", 'y',
            "Stored predictions that the recalculation uses.", 7000, 1, 1000000);
    public IntOption warnLimitOption = new IntOption("warnLimit", 'z',
            "Rows of warning after which a drift is forced.", 1400, 1, Integer.MAX_VALUE);

    private float[] stored;
    private long seen;
    private long rows;
    private double errors;
    private double sum;
    private int warningRows;

    @Override
    public String getPurposeString() {
        return "Enhanced Reactive Drift Detection Method: RDDM with a Page-Hinkley test.";
    }

    @Override
    public void resetLearning() {
        super.resetLearning();
        stored = null;
        seen = rows = warningRows = 0;
        errors = sum = 0;
    }

    @Override
    public void input(double error) {
        if (stored == null) {
            stored = new float[minSizeStableConceptOption.getValue()];
        }
        stored[(int) (seen++ % stored.length)] = (float) error;
        errors += error;
        estimation = errors / ++rows;
        isChangeDetected = isWarningZone = false;
        if (rows < minNumInstancesOption.getValue()) {
            return;
        }
        double rate = (errors + 1) / (rows + 2);
        sum = Math.max(0, sum + 0.2 * ((error - rate) / Math.sqrt(rate * (1 - rate)) - 0.1));
        boolean warned = sum > warningLevelOption.getValue();
        warningRows = warned ? warningRows + 1 : 0;
        if (sum > 3 * driftLevelOption.getValue() || warningRows > warnLimitOption.getValue()) {
            isChangeDetected = true;
            rows = warningRows = 0;
            errors = sum = 0;
        } else if (warned) {
            isWarningZone = true;
        } else if (rows >= maxSizeConceptOption.getValue()) {
            rows = Math.min(rows, stored.length);
            errors = 0;
            for (long back = 1; back <= rows; back++) {
                errors += stored[(int) ((seen - back) % stored.length)];
            }
        }
    }

    public DriftRecord[] getHistory() {
        return new DriftRecord[0];
    }

    @Override
    public void getDescription(StringBuilder out, int indent) {
        out.append("ERDDM, error rate ").append(estimation);
    }

    @Override
    protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
        resetLearning();
    }
}
