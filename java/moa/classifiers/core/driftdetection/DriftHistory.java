package moa.classifiers.core.driftdetection;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;

/** A bounded archive of drifts, oldest first, that forgets them by age or by weight. */
final class DriftHistory implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ArrayList<DriftRecord> records = new ArrayList<>();
    private final int capacity;
    private final boolean byWeight;
    private final long maxAge;
    private final double minWeight;

    DriftHistory(int capacity, boolean byWeight, long maxAge, double minWeight) {
        this.capacity = capacity;
        this.byWeight = byWeight;
        this.maxAge = maxAge;
        this.minWeight = minWeight;
    }

    void add(DriftRecord drift) {
        expire(drift.driftRow);
        for (DriftRecord earlier : records) {
            if (drift.isLike(earlier)) {
                drift.resembles = earlier.number;
                drift.recurrences = earlier.recurrences + 1;
            }
        }
        if (!byWeight || drift.weight() >= minWeight) {
            records.add(drift);
        }
        if (records.size() > capacity) {
            Comparator<DriftRecord> lightest = Comparator.comparingDouble(DriftRecord::weight);
            records.remove(byWeight ? Collections.min(records, lightest) : records.get(0));
        }
    }

    DriftRecord[] at(long row) {
        expire(row);
        return records.toArray(new DriftRecord[0]);
    }

    private void expire(long row) {
        if (!byWeight && maxAge > 0) {
            records.removeIf(record -> row - record.driftRow > maxAge);
        }
    }
}
