package sluice.messaging.contract;

import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Work on a thread of its own. */
final class Background {
    private final FutureTask<Void> task;
    private final Thread thread;

    interface Work {
        void run() throws Exception;
    }

    Background(Work work) {
        task = new FutureTask<>(() -> {
            work.run();
            return null;
        });
        thread = Thread.ofPlatform().daemon().start(task);
    }

    /** Returns once it waits for so long that it sleeps. */
    Background asleep() {
        Rig.untilAlone(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return this;
    }

    void interrupt() {
        thread.interrupt();
    }

    /** Fails if it did, or if it hangs. */
    void join() throws Exception {
        task.get(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
