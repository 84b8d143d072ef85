package moa.classifiers.core.driftdetection;

import java.io.Serializable;

/** One drift that ERDDM confirmed. Rows are the detector's inputs, counted from 1. */
public final class DriftRecord implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double SAME_RATE = 0.05;

    /** Which of the detector's alarms this is, and which of its warnings led to it, from 1. */
    public long number;
    public long warningNumber;
    public long warningRow;
    public long driftRow;
    public double errorBefore;
    /** The error rate over the last `rowsAfter` rows: from the likeliest change to the alarm. */
    public double errorAfter;
    public int rowsAfter;
    public boolean gradual;
    /** The number of the latest earlier drift that is like this one, or 0. */
    public long resembles;
    /** How many drifts like this one came just before it, one resembling the next. */
    public int recurrences;

    /** The rise in error, counted once more for each recurrence. */
    public double weight() {
        return Math.max(0, errorAfter - errorBefore) * (1 + recurrences);
    }

    /** Whether both rose from about the same error to about the same error. */
    boolean isLike(DriftRecord other) {
        double rate = (errorAfter + other.errorAfter) / 2;
        double variance = rate * (1 - rate) * (1.0 / rowsAfter + 1.0 / other.rowsAfter);
        double gap = Math.abs(errorAfter - other.errorAfter);
        return Math.abs(errorBefore - other.errorBefore) <= SAME_RATE
                && (gap <= SAME_RATE || gap <= 2 * Math.sqrt(variance));
    }
}
