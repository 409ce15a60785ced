package sluice.sim.replay;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Random;
import sluice.model.config.Scheduling.Policy;
import sluice.model.text.Text;
import sluice.sim.trace.SwfReader;
import sluice.sim.trace.SwfTrace;

/** Made-up traces. */
public final class Traces {
    private Traces() {}

    public static String line(long number, long submit, long run, long width, long limit, long user) {
        return "%d %d -1 %d %d -1 -1 %d %d -1 1 %d 1 -1 -1 -1 -1 -1\n"
                .formatted(number, submit, run, width, width, limit, user);
    }

    public static SwfTrace read(String text) {
        try {
            return SwfReader.read("made.swf", new ByteArrayInputStream(Text.encode(text)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Schedule replay(JobLog log, int cpus, Policy policy) {
        return Replay.run(policy.name(), Machines.under(policy, Machines.ofCpus(cpus)), log, _ -> {});
    }

    public static List<Long> waits(Schedule schedule) {
        return schedule.jobs().stream().map(Schedule.Served::waited).toList();
    }

    /** Twelve users with habits, from seconds to hours, who keep the machine about four fifths busy. */
    public static JobLog busy(long seed, int jobs, int cpus) {
        var random = new Random(seed);
        var text = new StringBuilder();
        double submit = 0;
        for (int number = 1; number <= jobs; number++) {
            int user = random.nextInt(12);
            long run = (long) ((8 << user) * (0.5 + random.nextDouble()));
            long width = (long) Math.pow(cpus + 1, random.nextDouble());
            long limit = run + (random.nextBoolean() ? 0 : random.nextInt(20_000));
            text.append(line(number, (long) submit, run, width, limit, user));
            if (random.nextInt(4) > 0) submit += random.nextExponential() * 4500 / Math.log(cpus);
        }
        return read(text.toString()).prepare(cpus);
    }
}
