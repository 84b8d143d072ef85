package moa.classifiers.core.driftdetection;

import java.io.Serializable;

/** One drift that ERDDM confirmed. Rows are the detector's inputs, counted from 1. */
public final class DriftRecord implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Which of the detector's alarms this is, and which of its warnings led to it, from 1. */
    public long number;
    public long warningNumber;
    public long warningRow;
    public long driftRow;
    public double errorBefore;
    public double errorAfter;
    public boolean gradual;
    /** The number of the latest earlier drift that is like this one, or 0. */
    public long resembles;
    /** How many later drifts were like this one. */
    public int recurrences;

    /** The rise in error, counted once more for each recurrence. */
    public double weight() {
        return (errorAfter - errorBefore) * (1 + recurrences);
    }
}
