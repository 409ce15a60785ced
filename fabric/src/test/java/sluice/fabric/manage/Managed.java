package sluice.fabric.manage;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.routing.Engine;
import sluice.fabric.testing.Await;
import sluice.fabric.testing.MemoryFabric;

/** A subnet manager at work on a thread of its own. */
final class Managed implements AutoCloseable {
    private final MadChannel channel;
    private final FutureTask<Void> work;
    private final Thread thread;

    Managed(MemoryFabric fabric, Port.End port, Settings settings) {
        channel = MadChannel.open(fabric.attach(port), MemoryFabric.PATIENT);
        var manager = new SubnetManager(channel, settings);
        work = new FutureTask<>(() -> {
            manager.run();
            return null;
        });
        thread = Thread.ofPlatform().daemon().start(work);
    }

    static Settings settings(Duration interval, int priority, boolean takeOver) {
        return new Settings(Engine.DEFAULT, priority, takeOver, interval, Settings.DEFAULT_PREFIX, Optional.empty());
    }

    static boolean once(MemoryFabric fabric, Port.End port, Optional<Path> folder) throws InterruptedException {
        try (var channel = MadChannel.open(fabric.attach(port), MemoryFabric.PATIENT)) {
            var settings =
                    new Settings(Engine.DEFAULT, 0, false, Settings.DEFAULT_INTERVAL, Settings.DEFAULT_PREFIX, folder);
            return new SubnetManager(channel, settings).runOnce();
        }
    }

    /** Fails at once if the manager has died. */
    void await(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            if (work.isDone()) throw new AssertionError("the manager ended", work.exceptionNow());
            return condition.getAsBoolean();
        });
    }

    @Override
    public void close() {
        thread.interrupt();
        Await.until("the manager stops", work::isDone);
        channel.close();
    }
}
