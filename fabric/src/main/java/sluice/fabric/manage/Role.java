package sluice.fabric.manage;

import java.util.concurrent.atomic.AtomicInteger;
import sluice.fabric.graph.Guid;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.smp.SmInfo;

/** What this manager tells others that it is. The manager's thread changes it, and the channel's server reads it. */
final class Role {
    private final MadChannel channel;
    private final Guid port;
    private final int priority;
    private final AtomicInteger activity = new AtomicInteger();
    private volatile SmInfo.State state = SmInfo.State.NOT_ACTIVE;

    Role(MadChannel channel, Guid port, int priority) {
        this.channel = channel;
        this.port = port;
        this.priority = priority;
    }

    /** One that stands by does not show itself, or a master of lower rank would hand the subnet over unasked. */
    void become(SmInfo.State next) {
        state = next;
        channel.advertiseManager(isShown());
    }

    boolean isShown() {
        return state == SmInfo.State.DISCOVERING || state == SmInfo.State.MASTER;
    }

    boolean isMaster() {
        return state == SmInfo.State.MASTER;
    }

    Guid port() {
        return port;
    }

    SmInfo info() {
        return SmInfo.of(port, priority, state, activity.incrementAndGet());
    }
}
