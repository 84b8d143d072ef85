package moabridge;

import moa.tasks.StandardTaskMonitor;
import moa.tasks.Task;
import moa.tasks.TaskMonitor;

/** Runs a task on a thread of its own, so that Python stays free to feed it and to cancel it. */
public final class Job implements Runnable {
    private final TaskMonitor monitor = new StandardTaskMonitor();
    private final Thread thread = new Thread(this, "moabridge-task");
    private Task task;
    private volatile Object result;
    private volatile Throwable failure;

    public Job(Task task) {
        this.task = task;
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    @Override
    public void run() {
        try {
            result = task.doTask(monitor, null);
        } catch (Throwable error) {
            failure = error;
        } finally {
            task = null;
        }
    }

    public boolean finishedWithin(long millis) throws InterruptedException {
        if (millis > 0) {
            thread.join(millis);
        }
        return !thread.isAlive();
    }

    public double fractionDone() {
        return monitor.getCurrentActivityFractionComplete();
    }

    public void cancel() {
        monitor.requestCancel();
        thread.interrupt();
    }

    public Object result() throws Throwable {
        if (failure != null) {
            throw failure;
        }
        return result;
    }
}
