package moa.classifiers.core.driftdetection;

import java.io.Serializable;

/**
 * The Page-Hinkley statistic: the sum of (error - rate - tolerance), less its running minimum.
 *
 * <p>Tolerance and scale follow the error rate, so that the sum is the log-likelihood ratio of a
 * rise by a given number of standard deviations, and one threshold suits any rate.
 */
final class PageHinkleySum implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final double HIGHEST_TESTED = 0.98;
    private static final double HIGHEST_RISEN = 0.995;

    private final double shift;
    private double scale;
    private double offset;
    private double value;
    private long rows;

    PageHinkleySum(double shift) {
        this.shift = shift;
    }

    /** StrictMath gives the same alarms on every machine. */
    void expect(double rate) {
        if (rate > HIGHEST_TESTED) { // No room is left to rise, so the sum runs down.
            offset = -1;
            scale = 0;
            return;
        }
        // The shift on the arcsine scale, where an error has the same spread at any rate. There
        // the root of the odds is a tangent, and this is the sum of two angles.
        double tangent = Math.sqrt(rate / (1 - rate));
        double rise = tangent + shift / 2;
        double run = Math.max(0, 1 - tangent * shift / 2);
        double risen = Math.min(HIGHEST_RISEN, rise * rise / (rise * rise + run * run));
        offset = StrictMath.log((1 - risen) / (1 - rate));
        scale = StrictMath.log(risen / rate) - offset;
    }

    void add(double error) {
        double sum = value + (scale * error + offset);
        // All ones if the sum is not negative. A branch here would be mispredicted at random.
        long bits = Double.doubleToRawLongBits(sum);
        long keep = ~bits >> 63;
        value = Double.longBitsToDouble(bits & keep);
        rows = (rows + 1) & keep;
    }

    double value() {
        return value;
    }

    /** The rows since the minimum: the likeliest age of the rise. */
    long rows() {
        return rows;
    }
}
