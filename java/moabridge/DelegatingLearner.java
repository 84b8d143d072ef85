package moabridge;

import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import moa.classifiers.AbstractClassifier;
import moa.classifiers.Classifier;
import moa.classifiers.MultiClassClassifier;
import moa.classifiers.Regressor;
import moa.core.Measurement;
import moa.core.ObjectRepository;
import moa.tasks.TaskMonitor;

/** Passes every call on to another learner, so that a curve shows that learner's own columns. */
public abstract class DelegatingLearner extends AbstractClassifier
        implements MultiClassClassifier, Regressor {
    private static final long serialVersionUID = 1L;

    protected Classifier learner;

    @Override
    public void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
        learner.prepareForUse(monitor, repository);
    }

    @Override
    public void resetLearningImpl() {
        learner.resetLearning();
    }

    @Override
    public void setModelContext(InstancesHeader header) {
        learner.setModelContext(header);
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        return learner.getVotesForInstance(row);
    }

    /** Unlike the inherited method, leaves it to the learner whether to skip unlabelled rows. */
    @Override
    public void trainOnInstance(Instance row) {
        trainOnInstanceImpl(row);
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        learner.trainOnInstance(row);
    }

    @Override
    public double trainingWeightSeenByModel() {
        return learner.trainingWeightSeenByModel();
    }

    @Override
    public boolean trainingHasStarted() {
        return learner != null && learner.trainingHasStarted();
    }

    @Override
    public Measurement[] getModelMeasurements() {
        return learner.getModelMeasurements();
    }

    @Override
    protected Measurement[] getModelMeasurementsImpl() {
        return null;
    }

    @Override
    public void getModelDescription(StringBuilder out, int indent) {
        learner.getDescription(out, indent);
    }

    @Override
    public boolean isRandomizable() {
        return false;
    }
}
