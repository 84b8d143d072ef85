package moabridge;

import com.yahoo.labs.samoa.instances.Instance;
import moa.classifiers.Classifier;

/**
 * Answers a second request for a row's votes from the first.
 *
 * <p>DriftDetectionMethodClassifier asks twice. Only for learners whose voting changes nothing.
 */
public final class VotesOnce extends DelegatingLearner {
    private static final long serialVersionUID = 1L;

    private transient Instance votedRow;
    private transient double[] votes;

    public VotesOnce(Classifier learner) {
        this.learner = learner;
    }

    @Override
    public double[] getVotesForInstance(Instance row) {
        if (row != votedRow) {
            votes = learner.getVotesForInstance(row);
            votedRow = row;
        }
        return votes.clone();
    }

    @Override
    public void trainOnInstanceImpl(Instance row) {
        votedRow = null;
        learner.trainOnInstance(row);
    }

    @Override
    public void resetLearningImpl() {
        votedRow = null;
        learner.resetLearning();
    }
}
