package moa.classifiers.core.driftdetection;

import java.io.Serializable;

/**
 * ERDDM's test for one concept: a slow Page-Hinkley sum for small rises in the error, a fast one
 * for large rises, and the rules for when to act on them. docs/erddm.md gives the reasons.
 */
final class RisingErrorTest implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The rises that the sums look for, in standard deviations. */
    private static final double SLOW_SHIFT = 0.15;
    private static final double FAST_SHIFT = 0.75;
    /** Their thresholds, as multiples of the drift level. */
    private static final double SLOW_LIMIT = 2.2;
    private static final double FAST_LIMIT = 5;
    /** An alarm waits for this many errors above the expected, as a multiple of the drift level. */
    private static final double EXCESS_ERRORS = 13;
    private static final double EXCESS_FULL_AGE = 3000;
    /** From these error rates on, waiting for a level error or for the excess costs too much. */
    private static final double TOO_HIGH_TO_LEVEL = 0.33;
    private static final double TOO_HIGH_TO_PASS = 0.45;
    /** The share of its threshold from which the fast sum dates the change. */
    private static final double DATING_SHARE = 0.55;
    private static final int DATING_SLACK = 4;
    /** Past these rises in the error, a warning lasts a window, or a quarter of one. */
    private static final double CLEAR_RISE = 0.13;
    private static final double STEEP_RISE = 0.18;

    private final PageHinkleySum slow = new PageHinkleySum(SLOW_SHIFT);
    private final PageHinkleySum fast = new PageHinkleySum(FAST_SHIFT);
    private final ErrorRates rates;
    private final double warningLevel;
    private final double driftLevel;
    private double expected;
    private double warningLimit;
    private double slowLimit;
    private double fastLimit;
    private double excess;

    RisingErrorTest(ErrorRates rates, double warningLevel, double driftLevel) {
        this.rates = rates;
        this.warningLevel = warningLevel;
        this.driftLevel = driftLevel;
    }

    /** Sets the sums to the concept's rate, and the thresholds to its age. */
    void calibrate(long age) {
        expected = rates.expected();
        slow.expect(expected);
        fast.expect(expected);
        // A long concept is less likely to end, and a new one may be the tail of the last drift.
        double caution = 0.45 * StrictMath.log1p(age / 1000.0) + 2 * Math.max(0, 1 - age / 800.0);
        slowLimit = driftLevel * (SLOW_LIMIT + caution);
        fastLimit = driftLevel * (FAST_LIMIT + caution);
        excess = driftLevel * EXCESS_ERRORS * Math.min(1, age / EXCESS_FULL_AGE);
        warningLimit = Math.min(warningLevel, slowLimit);
    }

    void add(double error) {
        slow.add(error);
        fast.add(error);
    }

    /** A warning that has begun lasts until both sums are back at 0. */
    boolean warns(boolean begun) {
        double limit = begun ? 0 : warningLimit;
        return slow.value() > limit || fast.value() > limit;
    }

    boolean isConfirmed() {
        return slow.value() > slowLimit || fast.value() > fastLimit;
    }

    /** The rows since the likeliest change. */
    long riseRows() {
        return (fast.value() >= slow.value() ? fast : slow).rows();
    }

    /** An alarm at the foot of a gradual drift would train the new learner on the old concept. */
    boolean isStillRising() {
        return rateOfRise() < TOO_HIGH_TO_LEVEL && rates.isRising();
    }

    /** A burst of errors, as after a tree's split, passes before it has cost much. */
    boolean mayPass() {
        int span = rates.span(Math.max(slow.rows(), fast.rows()));
        return rateOfRise() < TOO_HIGH_TO_PASS && (rates.ofLast(span) - expected) * span < excess;
    }

    /** Whether a spare learner that has seen this many rows has mostly seen the old concept. */
    boolean isStale(long spareRows, boolean stillRising) {
        if (fast.value() > DATING_SHARE * fastLimit && spareRows > fast.rows() + DATING_SLACK) {
            return true;
        }
        if (spareRows > ErrorRates.WINDOW) {
            return rates.ofLast(ErrorRates.WINDOW) - expected > CLEAR_RISE;
        }
        return stillRising && spareRows > ErrorRates.WINDOW / 4
                && rates.ofLast(ErrorRates.WINDOW) - expected > STEEP_RISE;
    }

    private double rateOfRise() {
        return rates.ofLast(Math.min(riseRows(), ErrorRates.WINDOW));
    }
}
