package sluice.app.fabric;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import sluice.app.daemon.Arguments;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.names.Names;
import sluice.fabric.sweep.Survey;
import sluice.fabric.sweep.Sweep;
import sluice.fabric.watch.Sight;
import sluice.fabric.watch.Tracker;
import sluice.model.fabric.FabricView;
import sluice.model.refusal.Refused;

/**
 * The process that sweeps the fabric for the daemon, which so never runs libibumad itself. It only reads. It takes the last known
 * view from standard input, writes a frame after every sweep, and ends when its input does.
 */
public final class Watcher {
    private static final String SYNOPSIS = "sluice watcher [--hosts MAP] " + PortOptions.SYNOPSIS;

    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final Duration PAUSE_TO_CONFIRM = Duration.ofMillis(250);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(3);

    /** A switch answers with a small processor, which the subnet manager needs too. */
    private static final int PAUSE_PER_SWEEP = 10;

    private final Arguments arguments;
    private final Tracker tracker;
    private @Nullable MadChannel channel;

    private Watcher(Arguments arguments, FabricView known) {
        this.arguments = arguments;
        tracker = new Tracker(known);
    }

    public static void main(String[] words) throws IOException, InterruptedException {
        var watcher = new Watcher(
                new Arguments(SYNOPSIS, List.of(words)), Frames.read(System.in).orElse(FabricView.EMPTY));
        Thread sweeper = Thread.ofPlatform()
                .daemon()
                .name("sweeper")
                .uncaughtExceptionHandler((_, fault) -> {
                    System.err.println(fault);
                    Runtime.getRuntime().halt(1);
                })
                .start(watcher::run);
        System.in.transferTo(OutputStream.nullOutputStream());
        sweeper.interrupt();
        sweeper.join(STOP_PATIENCE);
    }

    private void run() {
        try {
            FabricView told = null;
            for (Duration before = Duration.ZERO; ; ) {
                long began = System.nanoTime();
                sweep();
                Duration took = Duration.ofNanos(System.nanoTime() - began);
                FabricView view = tracker.view();
                Frames.write(System.out, view.equals(told) ? Optional.empty() : Optional.of(view));
                told = view;
                Thread.sleep(tracker.isInDoubt() ? PAUSE_TO_CONFIRM : pauseAfter(took, before));
                before = took;
            }
        } catch (InterruptedException | CancellationException | IOException _) {
            closeChannel();
        }
    }

    private void sweep() {
        try {
            Names names = FabricFiles.names(arguments.value("--hosts"));
            if (channel == null) channel = PortOptions.open(arguments);
            Survey survey = Sweep.run(channel);
            tracker.see(Sight.of(survey), names);
            // Another of this machine's ports may still have a link.
            if (survey.fabric().switches().isEmpty()) closeChannel();
        } catch (Refused refused) {
            tracker.fail(refused.refusal().explanation());
            closeChannel();
        }
    }

    private void closeChannel() {
        if (channel != null) channel.close();
        channel = null;
    }

    /** One slow sweep, such as the first, does not make a fabric large. */
    private static Duration pauseAfter(Duration sweep, Duration before) {
        return Duration.ofMillis(Math.clamp(
                Math.min(sweep.toMillis(), before.toMillis()) * PAUSE_PER_SWEEP,
                SHORTEST_PAUSE.toMillis(),
                LONGEST_PAUSE.toMillis()));
    }
}
