package sluice.sim.faults;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The true time, which only goes forward, and each machine's wall clock, which may jump. */
final class Clocks {
    private final Map<String, Long> secondsAhead = new HashMap<>();
    private Instant real = Instant.parse("2030-03-01T00:00:00Z");
    private boolean controllerWentBack;

    Instant real() {
        return real;
    }

    void pass(int seconds) {
        real = real.plusSeconds(seconds);
    }

    void jump(String machine, Duration by) {
        secondsAhead.merge(machine, by.toSeconds(), Long::sum);
        controllerWentBack |= machine.equals(Site.LOCAL) && by.isNegative();
    }

    /** What the machine's clock, as it is set now, shows at a true moment. */
    Instant on(String machine, Instant moment) {
        return moment.plusSeconds(secondsAhead.getOrDefault(machine, 0L));
    }

    Instant on(String machine) {
        return on(machine, real);
    }

    Instant controller() {
        return on(Site.LOCAL);
    }

    boolean controllerWentBack() {
        return controllerWentBack;
    }
}
