package moa.classifiers.core.driftdetection;

import java.io.Serializable;

/** The latest inputs, kept as running totals so that the sum of any span of them costs O(1). */
final class StoredPredictions implements Serializable {
    private static final long serialVersionUID = 1L;

    private final double[] totals;
    private int newest;
    private double total;

    StoredPredictions(int capacity) {
        totals = new double[capacity + 1];
    }

    void add(double value) {
        if (++newest == totals.length) {
            newest = 0;
        }
        total += value;
        totals[newest] = total;
    }

    int capacity() {
        return totals.length - 1;
    }

    double sumOfLast(int rows) {
        int before = newest - rows;
        return total - totals[before < 0 ? before + totals.length : before];
    }
}
