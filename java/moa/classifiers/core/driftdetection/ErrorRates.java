package moa.classifiers.core.driftdetection;

import java.io.Serializable;

/** The error rate of the current concept and of its latest rows, on a scale from 0 to 1. */
final class ErrorRates implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The span of the recent rate. */
    static final int WINDOW = 128;
    private static final double LOWEST_EXPECTED = 0.02;
    /** These three are in standard errors. */
    private static final double MARGIN = 0.5;
    private static final double RISE = 0.5;
    private static final double FALL = 5;

    private final StoredPredictions stored;
    private int rows;
    private double sum;
    // The scale widens for input beyond 0 and 1, which MOA's regressors give their detectors.
    private double low;
    private double high = 1;
    private double perUnit = 1;

    ErrorRates(int storedRows) {
        stored = new StoredPredictions(Math.max(storedRows, 3 * WINDOW));
    }

    /** Widens the scale to hold this input, and tells whether it had to. */
    boolean widenFor(double input) {
        if (input >= low && input <= high) {
            return false;
        }
        low = Math.min(low, input);
        high = Math.max(high, input);
        perUnit = 1 / (high - low);
        return true;
    }

    void add(double input) {
        stored.add(input);
        sum += input;
        rows++;
    }

    /** Recalculates the concept's rate from this many of the stored predictions. */
    void keepLast(int wanted) {
        rows = Math.min(rows, wanted);
        sum = stored.sumOfLast(rows);
    }

    int rows() {
        return rows;
    }

    double meanInput() {
        return sum / rows;
    }

    double scaled(double input) {
        return (input - low) * perUnit;
    }

    /** The rate to test against. It errs high while it rests on few rows. */
    double expected() {
        double rate = (rows * scaled(meanInput()) + 0.5) / (rows + 1.0);
        return Math.max(LOWEST_EXPECTED, rate + MARGIN * Math.sqrt(rate * (1 - rate) / rows));
    }

    /** As many of the latest `wanted` rows as are stored and leave the concept a row before them. */
    int span(long wanted) {
        return (int) Math.max(1, Math.min(wanted, Math.min(rows - 1, stored.capacity())));
    }

    double ofLast(long wanted) {
        int span = span(wanted);
        return scaled(stored.sumOfLast(span) / span);
    }

    double beforeLast(long wanted) {
        int span = span(wanted);
        return scaled((sum - stored.sumOfLast(span)) / Math.max(1, rows - span));
    }

    /** Whether the last window's rate is above that of the two windows before it. */
    boolean isRising() {
        int span = span(3 * WINDOW);
        double overall = ofLast(span);
        double variance = overall * (1 - overall) * (1.0 / WINDOW - 1.0 / span);
        return span > WINDOW && ofLast(WINDOW) - overall > RISE * Math.sqrt(variance);
    }

    /** Whether the last window's rate is far below the concept's. */
    boolean hasFallen() {
        double rate = scaled(meanInput());
        return rows >= 2 * WINDOW
                && rate - ofLast(WINDOW) > FALL * Math.sqrt(rate * (1 - rate) / WINDOW);
    }
}
