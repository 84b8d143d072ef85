package moabridge;

import moa.AbstractMOAObject;
import moa.streams.InstanceStream;

/** A stream that a task reads once. */
public abstract class ForwardOnlyStream extends AbstractMOAObject implements InstanceStream {
    private static final long serialVersionUID = 1L;

    @Override
    public long estimatedRemainingInstances() {
        return -1;
    }

    @Override
    public boolean isRestartable() {
        return false;
    }

    @Override
    public void restart() {
        throw new UnsupportedOperationException("This stream cannot be restarted.");
    }

    @Override
    public void getDescription(StringBuilder out, int indent) {}
}
