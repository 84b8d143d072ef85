package moabridge;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.concurrent.CancellationException;
import moa.core.Example;
import moa.streams.InstanceStream;

/** Lets a cancel stop a task that never asks its monitor. */
public final class InterruptibleStream extends ForwardOnlyStream {
    private static final long serialVersionUID = 1L;

    private final InstanceStream source;

    public InterruptibleStream(InstanceStream prepared) {
        source = prepared;
    }

    @Override
    public InstancesHeader getHeader() {
        return source.getHeader();
    }

    @Override
    public boolean hasMoreInstances() {
        return source.hasMoreInstances();
    }

    @Override
    public Example<Instance> nextInstance() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
        return source.nextInstance();
    }
}
