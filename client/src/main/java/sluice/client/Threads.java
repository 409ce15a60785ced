package sluice.client;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** This library's threads. They are daemons, and end after a minute without work. */
final class Threads {
    /** It grows, since a user's callback may block, even on another callback. */
    static final Executor POOL = Executors.newCachedThreadPool(work -> daemon("sluice-client", work));

    private Threads() {}

    static Thread daemon(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
