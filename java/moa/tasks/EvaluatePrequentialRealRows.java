package moa.tasks;

import com.github.javacliparser.IntOption;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import java.util.ArrayDeque;
import moa.classifiers.Classifier;
import moa.core.Example;
import moa.core.ObjectRepository;
import moa.options.ClassOption;
import moa.streams.InstanceStream;
import moa.streams.SyntheticExample;
import moabridge.DelegatingLearner;
import moabridge.ForwardOnlyStream;

/**
 * EvaluatePrequential that trains on synthetic rows but neither scores nor counts them.
 *
 * <p>The loop is the stock one. It is shown only the real rows, and its learner takes in the
 * synthetic rows between them.
 */
public class EvaluatePrequentialRealRows extends EvaluatePrequential {
    private static final long serialVersionUID = 1L;

    public IntOption delayOption = new IntOption("delay", 'k',
            "A row's label is learnt just before the real row this many later is scored"
                    + " (0 = at once).", 0, 0, Integer.MAX_VALUE);

    private transient Trainer trainer;
    private transient RealRows realRows;

    @Override
    public String getPurposeString() {
        return "Tests then trains on each real row; rows marked as synthetic only train.";
    }

    @Override
    protected Object doMainTask(TaskMonitor monitor, ObjectRepository repository) {
        Classifier learner = (Classifier) super.getPreparedClassOption(learnerOption);
        trainer = new Trainer(learner, delayOption.getValue());
        realRows = new RealRows((InstanceStream) super.getPreparedClassOption(streamOption), trainer);
        return super.doMainTask(monitor, repository);
    }

    @Override
    protected Object getPreparedClassOption(ClassOption option) {
        if (option == learnerOption) {
            return trainer;
        }
        return option == streamOption ? realRows : super.getPreparedClassOption(option);
    }

    /** Trains in stream order, so a synthetic row waits for every label that came before it. */
    private static final class Trainer extends DelegatingLearner {
        private static final long serialVersionUID = 1L;

        private final transient ArrayDeque<Example<Instance>> waiting = new ArrayDeque<>();
        private final int delay;
        private int realWaiting;

        Trainer(Classifier learner, int delay) {
            this.learner = learner;
            this.delay = delay;
        }

        @Override
        public double[] getVotesForInstance(Example<Instance> row) {
            while (!waiting.isEmpty()) {
                if (!(waiting.peek() instanceof SyntheticExample)) {
                    if (realWaiting < delay) {
                        break;
                    }
                    realWaiting--;
                }
                learner.trainOnInstance(waiting.poll());
            }
            return learner.getVotesForInstance(row);
        }

        @Override
        public void trainOnInstance(Example<Instance> row) {
            if (delay == 0) {
                learner.trainOnInstance(row);
            } else {
                waiting.add(row);
                realWaiting++;
            }
        }

        @Override
        public long measureByteSize() {
            return learner.measureByteSize();
        }
    }

    private static final class RealRows extends ForwardOnlyStream {
        private static final long serialVersionUID = 1L;

        private final InstanceStream source;
        private final Trainer trainer;
        private final transient ArrayDeque<Example<Instance>> beforeNext = new ArrayDeque<>();
        private transient Example<Instance> next;

        RealRows(InstanceStream source, Trainer trainer) {
            this.source = source;
            this.trainer = trainer;
        }

        @Override
        public InstancesHeader getHeader() {
            return source.getHeader();
        }

        @Override
        public long estimatedRemainingInstances() {
            return source.estimatedRemainingInstances();
        }

        @Override
        public boolean hasMoreInstances() {
            while (next == null && source.hasMoreInstances()) {
                Example<Instance> row = source.nextInstance();
                if (row instanceof SyntheticExample) {
                    beforeNext.add(row);
                } else {
                    next = row;
                }
            }
            return next != null;
        }

        @Override
        public Example<Instance> nextInstance() {
            hasMoreInstances();
            while (!beforeNext.isEmpty()) {
                trainer.waiting.add(beforeNext.poll());
            }
            Example<Instance> row = next;
            next = null;
            return row;
        }
    }
}
