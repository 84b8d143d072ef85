package moabridge;

import java.util.stream.LongStream;
import moa.classifiers.core.driftdetection.ChangeDetector;

/** Feeds a detector blocks of values, and notes the rows at which it alarms and starts to warn. */
public final class DetectorLoop {
    private final ChangeDetector detector;
    private long rows;
    private boolean warning;

    public DetectorLoop(ChangeDetector detector) {
        this.detector = detector;
    }

    /** The block's alarms as row numbers from 1, and its warnings as negated row numbers. */
    public long[] feed(double[] values) {
        LongStream.Builder events = LongStream.builder();
        for (double value : values) {
            detector.input(value);
            rows++;
            if (detector.getChange()) {
                events.add(rows);
            }
            boolean warnedBefore = warning;
            warning = detector.getWarningZone();
            if (warning && !warnedBefore) {
                events.add(-rows);
            }
        }
        return events.build().toArray();
    }
}
