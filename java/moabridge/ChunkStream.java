package moabridge;

import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import com.yahoo.labs.samoa.instances.SparseInstance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import moa.core.Example;
import moa.core.InstanceExample;
import moa.streams.SyntheticExample;

/** A stream that Python fills with blocks of rows while a task on another thread reads it. */
public final class ChunkStream extends ForwardOnlyStream {
    private static final long serialVersionUID = 1L;
    private static final int BLOCKS_AHEAD = 32;

    /** Row-major values, or CSR ones if rowStarts is given. A block of no rows ends the stream. */
    public static final class Block {
        final int rows;
        final double[] values;
        final int[] rowStarts;
        final int[] columns;
        final double[] weights;
        final boolean[] synthetic;

        public Block(int rows, double[] values, int[] rowStarts, int[] columns, double[] weights,
                boolean[] synthetic) {
            this.rows = rows;
            this.values = values;
            this.rowStarts = rowStarts;
            this.columns = columns;
            this.weights = weights;
            this.synthetic = synthetic;
        }
    }

    private final transient BlockingQueue<Block> queue = new ArrayBlockingQueue<>(BLOCKS_AHEAD);
    private final InstancesHeader header;
    private final int width;
    private transient Block block;
    private int position;

    /** A column with null for its labels is numeric. */
    public ChunkStream(String name, String[] names, String[][] labels, int target) {
        width = names.length;
        List<Attribute> attributes = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            attributes.add(labels[i] == null
                    ? new Attribute(names[i])
                    : new Attribute(names[i], new ArrayList<>(Arrays.asList(labels[i]))));
        }
        header = new InstancesHeader(new Instances(name, attributes, 0));
        header.setClassIndex(target);
    }

    public boolean offer(Block next, long waitMillis) throws InterruptedException {
        return queue.offer(next, waitMillis, TimeUnit.MILLISECONDS);
    }

    @Override
    public InstancesHeader getHeader() {
        return new InstancesHeader(header);
    }

    @Override
    public boolean hasMoreInstances() {
        if (block == null || (position == block.rows && block.rows > 0)) {
            try {
                block = queue.take();
            } catch (InterruptedException cancelled) {
                throw new CancellationException();
            }
            position = 0;
        }
        return position < block.rows;
    }

    @Override
    public Example<Instance> nextInstance() {
        hasMoreInstances();
        int row = position++;
        double weight = block.weights == null ? 1 : block.weights[row];
        Instance instance;
        if (block.rowStarts == null) {
            int from = row * width;
            instance = new DenseInstance(weight, Arrays.copyOfRange(block.values, from, from + width));
        } else {
            int from = block.rowStarts[row];
            int to = block.rowStarts[row + 1];
            instance = new SparseInstance(weight, Arrays.copyOfRange(block.values, from, to),
                    Arrays.copyOfRange(block.columns, from, to), width);
        }
        instance.setDataset(header);
        boolean synthetic = block.synthetic != null && block.synthetic[row];
        return synthetic ? new SyntheticExample(instance) : new InstanceExample(instance);
    }
}
