package sluice.cli.srun;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.model.signal.Signals;

/**
 * What signals to srun mean. One Ctrl-C shows the tasks' states, a second within a second ends the step, and a third
 * leaves without waiting for it. TERM, HUP and QUIT end the step, and the other signals are passed on.
 */
final class Interrupts {
    private static final Set<Integer> ENDING = Set.of(Signals.HUP, Signals.INT, Signals.QUIT, Signals.TERM);
    private static final Duration DOUBLE_PRESS = Duration.ofSeconds(1);

    static final Set<Integer> CAUGHT = Stream.concat(
                    ENDING.stream(), Stream.of(Signals.PIPE, Signals.USR1, Signals.USR2, Signals.ALRM))
            .collect(Collectors.toUnmodifiableSet());

    enum Meaning {
        SHOW_STATES,
        FORWARD,
        /** Pass SIGINT on, and end the step. */
        INTERRUPT,
        TERMINATE,
        /** Nobody reads srun's output any more. */
        OUTPUT_CLOSED,
        LEAVE
    }

    private final SrunSettings settings;
    private Instant lastPress = Instant.MIN;
    private boolean interrupted;

    Interrupts(SrunSettings settings) {
        this.settings = settings;
    }

    static boolean ends(int signal) {
        return ENDING.contains(signal);
    }

    Meaning of(int signal, Instant now) {
        if (signal == Signals.PIPE) return Meaning.OUTPUT_CLOSED;
        if (signal != Signals.INT) return ENDING.contains(signal) ? Meaning.TERMINATE : Meaning.FORWARD;
        if (interrupted) return Meaning.LEAVE;
        interrupted = settings.quitOnInterrupt || now.isBefore(lastPress.plus(DOUBLE_PRESS));
        lastPress = now;
        if (interrupted) return Meaning.INTERRUPT;
        return settings.disableStatus ? Meaning.FORWARD : Meaning.SHOW_STATES;
    }
}
