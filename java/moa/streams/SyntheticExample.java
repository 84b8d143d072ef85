package moa.streams;

import com.yahoo.labs.samoa.instances.Instance;
import moa.core.InstanceExample;

/** A row that an oversampler made. Stock tasks treat it like any other row. */
public class SyntheticExample extends InstanceExample {
    private static final long serialVersionUID = 1L;

    public SyntheticExample(Instance instance) {
        super(instance);
    }
}
