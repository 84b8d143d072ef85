package moa.classifiers.meta;

import com.github.javacliparser.IntOption;
import com.github.javacliparser.Option;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import moa.classifiers.Classifier;
import moa.core.ObjectRepository;
import moa.options.ClassOption;
import moa.tasks.TaskMonitor;
import moabridge.DelegatingLearner;

/**
 * Seeds a learner and gives it the stream's header, again after every reset.
 *
 * <p>DriftDetectionMethodClassifier passes on neither, so this goes inside it.
 */
public class SeededLearner extends DelegatingLearner {
    private static final long serialVersionUID = 1L;

    public ClassOption baseLearnerOption = new ClassOption("baseLearner", 'l',
            "The learner to seed.", Classifier.class, "bayes.NaiveBayes");

    public IntOption seedOption = new IntOption("seed", 'r', "The learner's random seed.", 1);

    private boolean headerGiven;

    @Override
    public String getPurposeString() {
        return "Seeds a learner and gives it the stream's header, again after every reset.";
    }

    @Override
    public void prepareForUseImpl(TaskMonitor monitor, ObjectRepository repository) {
        if (!trainingHasStarted()) {
            resetLearning();
        }
    }

    @Override
    public void resetLearningImpl() {
        learner = (Classifier) getPreparedClassOption(baseLearnerOption);
        learner.setRandomSeed(seedOption.getValue());
        // A few learners read a seed option of their own, which setRandomSeed does not reach.
        for (Option option : learner.getOptions().getOptionArray()) {
            if (option instanceof IntOption && option.getName().startsWith("randomSeed")) {
                ((IntOption) option).setValue(seedOption.getValue());
            }
        }
        learner.resetLearning();
        headerGiven = false;
    }

    @Override
    public void setModelContext(InstancesHeader header) {
        learner.setModelContext(header);
        headerGiven = true;
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        giveHeader(row);
        return learner.getVotesForInstance(row);
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        giveHeader(row);
        learner.trainOnInstance(row);
    }

    private void giveHeader(Instance row) {
        if (!headerGiven) {
            setModelContext(new InstancesHeader(row.dataset()));
        }
    }
}
