package moa.classifiers.core.driftdetection;

import com.github.javacliparser.FloatOption;
import com.github.javacliparser.IntOption;
import com.github.javacliparser.MultiChoiceOption;
import moa.core.ObjectRepository;
import moa.tasks.TaskMonitor;

/**
 * The Enhanced Reactive Drift Detection Method: RDDM's skeleton around a Page-Hinkley test.
 *
 * <p>After "Mining Massive E-Health Data Streams for IoMT Enabled Healthcare Systems".
 */
public class ERDDM extends AbstractChangeDetector {
    private static final long serialVersionUID = 2L;
    private static final double LARGEST_INPUT = 1e150;
    /** The most rows between two calibrations; a young concept's rate moves faster. */
    private static final int CALIBRATION_ROWS = 256;

    public IntOption minNumInstancesOption = new IntOption("minNumInstances", 'n',
            "Rows of a concept to see before testing.", 129, 0, Integer.MAX_VALUE);
    public FloatOption warningLevelOption = new FloatOption("warningLevel", 'w',
            "The Page-Hinkley sum at which a warning starts.", 1.773, 0, 100);
    public FloatOption driftLevelOption = new FloatOption("driftLevel", 'o',
            "Scales the sums at which a drift is confirmed.", 2.258, 0.1, 100);
    public IntOption maxSizeConceptOption = new IntOption("maxSizeConcept", 'x',
            "Rows after which the error rate is recalculated.", 40000, 1, Integer.MAX_VALUE);
    public IntOption minSizeStableConceptOption = new IntOption("minSizeStableConcept", 'y',
            "Stored predictions that the recalculation uses.", 7000, 1, 1000000);
    public IntOption warnLimitOption = new IntOption("warnLimit", 'z',
            "Rows of warning after which a drift is forced.", 1400, 1, Integer.MAX_VALUE);

    public IntOption historySizeOption = new IntOption("historySize", 's',
            "The most drifts that the history keeps.", 1000, 0, 10000);
    public MultiChoiceOption archivePolicyOption = new MultiChoiceOption("archivePolicy", 'p',
            "Which drifts the history forgets.", new String[] {"age", "weight"},
            new String[] {"The oldest, and past maxAge", "The lightest, and under minWeight"}, 0);
    public IntOption maxAgeOption = new IntOption("maxAge", 'a',
            "By age: rows after which a drift is dropped (0: never).", 0, 0, Integer.MAX_VALUE);
    public FloatOption minWeightOption = new FloatOption("minWeight", 'm',
            "By weight: the least weight that is kept.", 0, 0, Double.MAX_VALUE);

    private ErrorRates rates;
    private RisingErrorTest test;
    private DriftHistory history;
    private long row;
    private long alarms;
    private long warnings;
    /** Rows since the last alarm, and the age at which the test is next calibrated. */
    private long age;
    private long calibrationDue;
    private boolean warned;
    /** The unbroken rows above the warning level, and the rows that the spare learner has seen. */
    private long warningRows;
    private long spareRows;
    /** The likeliest first row of the rise when it was first confirmed, or 0. */
    private long riseStart;
    private long confirmedRow;

    @Override
    public String getPurposeString() {
        return "Enhanced Reactive Drift Detection Method: RDDM with a Page-Hinkley test.";
    }

    @Override
    public void resetLearning() {
        super.resetLearning();
        rates = null;
        test = null;
        history = null;
        row = alarms = warnings = 0;
    }

    @Override
    public void input(double error) {
        if (!isInitialized) {
            initialize();
        }
        row++;
        isChangeDetected = false;
        if (!(Math.abs(error) <= LARGEST_INPUT)) {
            return; // One NaN would blind the totals for good.
        }
        if (rates.widenFor(error)) {
            calibrationDue = 0;
        }
        rates.add(error);
        if (++age < minNumInstancesOption.getValue()) {
            return;
        }
        if (age >= calibrationDue) {
            calibrate();
        }
        test.add(rates.scaled(error));
        if (test.warns(warned)) {
            warnOrAlarm();
        } else {
            endWarning();
            if (rates.rows() >= maxSizeConceptOption.getValue()) {
                rates.keepLast(minSizeStableConceptOption.getValue());
            }
        }
    }

    /** The concept's mean input; worked out on request, to spare each row a division. */
    @Override
    public double getEstimation() {
        if (rates != null && rates.rows() > 0) {
            estimation = rates.meanInput();
        }
        return estimation;
    }

    @Override
    public double[] getOutput() {
        getEstimation();
        return super.getOutput();
    }

    /** The archived drifts, oldest first. */
    public DriftRecord[] getHistory() {
        return history == null ? new DriftRecord[0] : history.at(row);
    }

    private void initialize() {
        rates = new ErrorRates(minSizeStableConceptOption.getValue());
        history = new DriftHistory(historySizeOption.getValue(),
                archivePolicyOption.getChosenLabel().equals("weight"), maxAgeOption.getValue(),
                minWeightOption.getValue());
        isInitialized = true;
        startConcept();
    }

    private void startConcept() {
        rates.keepLast(0);
        test = new RisingErrorTest(rates, warningLevelOption.getValue(),
                driftLevelOption.getValue());
        age = calibrationDue = 0;
        endWarning();
    }

    private void calibrate() {
        if (rates.hasFallen()) {
            rates.keepLast(ErrorRates.WINDOW); // The older, higher rate would hide the next rise.
        }
        test.calibrate(Math.min(age, maxSizeConceptOption.getValue()));
        calibrationDue = age + Math.min(CALIBRATION_ROWS, 1 + rates.rows() / 8);
    }

    /**
     * MOA trains the spare learner on the rows of the latest unbroken warning. So a break of one
     * row restarts it, and every alarm comes straight after a warning row and is not one itself.
     */
    private void warnOrAlarm() {
        warned = true;
        warningRows = test.warns(false) ? warningRows + 1 : 0;
        boolean confirmed = test.isConfirmed();
        boolean stillRising = confirmed && test.isStillRising();
        boolean forced = warningRows > warnLimitOption.getValue();
        if (confirmed && confirmedRow == 0) {
            confirmedRow = row;
            riseStart = row - test.riseRows();
        }
        if (test.isStale(spareRows, stillRising)) {
            spareRows = 0;
        } else if (spareRows > 0 && (forced || confirmed && !stillRising && !test.mayPass())) {
            alarm();
        } else if (spareRows++ == 0) {
            warnings++;
        }
        isWarningZone = spareRows > 0;
    }

    private void alarm() {
        DriftRecord drift = new DriftRecord();
        drift.number = ++alarms;
        drift.warningNumber = warnings;
        drift.warningRow = row - spareRows;
        drift.driftRow = row;
        drift.rowsAfter = rates.span(test.riseRows());
        drift.errorBefore = rates.beforeLast(drift.rowsAfter);
        drift.errorAfter = rates.ofLast(drift.rowsAfter);
        drift.gradual = confirmedRow == 0 || confirmedRow - riseStart > ErrorRates.WINDOW;
        history.add(drift);
        isChangeDetected = true;
        estimation = rates.meanInput();
        startConcept();
    }

    private void endWarning() {
        warningRows = spareRows = confirmedRow = 0;
        warned = isWarningZone = false;
    }

    @Override
    public void getDescription(StringBuilder out, int indent) {
        out.append("ERDDM, error rate ").append(getEstimation()).append(", drifts ").append(alarms);
    }

    @Override
    protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
        resetLearning();
    }
}
