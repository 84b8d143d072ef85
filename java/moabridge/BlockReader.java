package moabridge;

import com.yahoo.labs.samoa.instances.Instance;
import java.util.Arrays;
import moa.core.Example;
import moa.streams.ExampleStream;

/** Hands a MOA stream's rows to Python in blocks. */
public final class BlockReader {
    private BlockReader() {}

    /** Up to `rows` rows, row-major, each followed by its weight. */
    public static double[] read(ExampleStream<Example<Instance>> stream, int rows, int width) {
        double[] block = new double[rows * (width + 1)];
        int filled = 0;
        while (filled < block.length && stream.hasMoreInstances()) {
            Instance row = stream.nextInstance().getData();
            for (int column = 0; column < width; column++) {
                block[filled++] = row.value(column);
            }
            block[filled++] = row.weight();
        }
        return filled == block.length ? block : Arrays.copyOf(block, filled);
    }
}
