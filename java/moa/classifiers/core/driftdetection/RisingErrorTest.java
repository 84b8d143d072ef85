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
    /** Their thresholds, as multiples of the drift level, and the growth of both with age. */
    private static final double SLOW_LIMIT = 2.25;
    private static final double FAST_LIMIT = 5;
    private static final double LIMIT_GROWTH = 0.45;
    private static final double GROWTH_ROWS = 1000;
    /** From this error rate on, waiting costs more than a second alarm would. */
    private static final double URGENT_RATE = 0.35;
    /** The share of its threshold from which the fast sum dates the change. */
    private static final double DATING_SHARE = 0.6;
    private static final int DATING_SLACK = 4;
    /** While an alarm waits and the error has risen this far, a warning lasts this many rows. */
    private static final double STALE_RISE = 0.15;
    private static final int STALE_ROWS = 32;

    private final PageHinkleySum slow = new PageHinkleySum(SLOW_SHIFT);
    private final PageHinkleySum fast = new PageHinkleySum(FAST_SHIFT);
    private final ErrorRates rates;
    private final double warningLevel;
    private final double driftLevel;
    private double expected;
    private double warningLimit;
    private double slowLimit;
    private double fastLimit;

    RisingErrorTest(ErrorRates rates, double warningLevel, double driftLevel) {
        this.rates = rates;
        this.warningLevel = warningLevel;
        this.driftLevel = driftLevel;
    }

    /** Sets the sums to the concept's rate. The longer it has held, the more a drift must show. */
    void calibrate(long age) {
        expected = rates.expected();
        slow.expect(expected);
        fast.expect(expected);
        double growth = LIMIT_GROWTH * StrictMath.log1p(age / GROWTH_ROWS);
        slowLimit = driftLevel * (SLOW_LIMIT + growth);
        fastLimit = driftLevel * (FAST_LIMIT + growth);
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
    boolean shouldWait() {
        return rates.ofLast(Math.min(riseRows(), ErrorRates.WINDOW)) < URGENT_RATE
                && rates.isRising();
    }

    /** Whether a spare learner that has seen this many rows has mostly seen the old concept. */
    boolean isStale(long spareRows, boolean waiting) {
        if (fast.value() > DATING_SHARE * fastLimit && spareRows > fast.rows() + DATING_SLACK) {
            return true;
        }
        return waiting && spareRows > STALE_ROWS
                && rates.ofLast(ErrorRates.WINDOW) - expected > STALE_RISE;
    }
}
