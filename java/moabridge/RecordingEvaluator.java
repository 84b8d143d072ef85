package moabridge;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Prediction;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import moa.core.Example;
import moa.core.Measurement;
import moa.core.ObjectRepository;
import moa.core.Utils;
import moa.evaluation.LearningPerformanceEvaluator;
import moa.evaluation.RegressionPerformanceEvaluator;
import moa.options.AbstractOptionHandler;
import moa.options.OptionHandler;
import moa.streams.SyntheticExample;
import moa.tasks.TaskMonitor;

/** Passes each outcome to MOA's evaluator and keeps it, in blocks, for Python to collect. */
public final class RecordingEvaluator extends AbstractOptionHandler
        implements RegressionPerformanceEvaluator {
    private static final long serialVersionUID = 1L;
    /** Actual, predicted, weight, synthetic. */
    private static final int FIELDS = 4;
    private static final int BLOCK_ROWS = 16384;

    private final LearningPerformanceEvaluator<Example<Instance>> evaluator;
    private final boolean regression;
    private final transient Queue<double[]> fullBlocks = new ConcurrentLinkedQueue<>();
    private double[] block = new double[FIELDS * BLOCK_ROWS];
    private int filled;
    private long realRows;

    public RecordingEvaluator(
            LearningPerformanceEvaluator<Example<Instance>> evaluator, boolean regression) {
        this.evaluator = evaluator;
        this.regression = regression;
    }

    @Override
    public void addResult(Example<Instance> example, double[] votes) {
        Instance row = example.getData();
        boolean synthetic = example instanceof SyntheticExample;
        block[filled++] = row.classValue();
        if (regression) {
            block[filled++] = votes.length > 0 ? votes[0] : Double.NaN;
        } else {
            block[filled++] = Utils.maxIndex(votes);
        }
        block[filled++] = row.weight();
        block[filled++] = synthetic ? 1 : 0;
        realRows += synthetic ? 0 : 1;
        if (filled == block.length) {
            fullBlocks.add(block);
            block = new double[block.length];
            filled = 0;
        }
        evaluator.addResult(example, votes);
    }

    @Override
    public void addResult(Example<Instance> example, Prediction prediction) {
        addResult(example, prediction.getVotes());
    }

    /** The real rows scored so far. Another thread may see an older count. */
    public long realRows() {
        return realRows;
    }

    /** The oldest full block that was not collected yet, or null. */
    public double[] pollBlock() {
        return fullBlocks.poll();
    }

    /** The rows after the last full block; for after the task has ended. */
    public double[] lastBlock() {
        return Arrays.copyOf(block, filled);
    }

    @Override
    public Measurement[] getPerformanceMeasurements() {
        return evaluator.getPerformanceMeasurements();
    }

    @Override
    public void reset() {
        evaluator.reset();
    }

    @Override
    protected void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
        if (evaluator instanceof OptionHandler) {
            ((OptionHandler) evaluator).prepareForUse(monitor, repository);
        }
    }

    @Override
    public void getDescription(StringBuilder out, int indent) {
        evaluator.getDescription(out, indent);
    }
}
