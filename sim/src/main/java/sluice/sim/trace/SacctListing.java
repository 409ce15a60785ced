package sluice.sim.trace;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sluice.model.feature.Constraint;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.job.JobSpec;
import sluice.model.job.Labels;
import sluice.model.job.Timing;
import sluice.model.resource.GresRequest;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.size.Sizes;
import sluice.model.text.Digits;
import sluice.model.text.Text;
import sluice.model.time.TimeLimit;
import sluice.model.user.User;
import sluice.sim.replay.JobLog;
import sluice.sim.replay.LoggedJob;
import sluice.sim.replay.Omissions;
import sluice.sim.replay.Schedule;

/**
 * A cluster's history, read from sacct so that it holds nothing that its reader may not see. A job arrives when it became
 * eligible, which stands in for its dependencies, holds and begin time, and asks for what it was given.
 *
 * @param recorded what really happened
 */
public record SacctListing(JobLog log, Schedule recorded) {
    /** What sacct's environment must hold, so that times are seconds. */
    public static final Map<String, String> VARIABLES = Map.of("SLURM_TIME_FORMAT", "%s");

    private static final String NODES = "node";
    private static final String MEMORY = "mem";
    private static final String GRES = "gres/";

    private enum Field {
        JOBIDRAW,
        JOBNAME,
        UID,
        USER,
        GID,
        GROUP,
        ACCOUNT,
        QOS,
        PARTITION,
        ELIGIBLE,
        START,
        END,
        ELAPSEDRAW,
        TIMELIMITRAW,
        REQTRES,
        ALLOCTRES,
        CONSTRAINTS,
        LICENSES
    }

    /** {@code delimiter} must be one that no job's name can hold, since a name may even hold a line end. */
    public static List<String> arguments(String delimiter) {
        String fields = Arrays.stream(Field.values()).map(Field::name).collect(Collectors.joining(","));
        return List.of(
                "--allusers",
                "--allocations",
                "--noheader",
                "--noconvert",
                "--parsable",
                "--delimiter=" + delimiter,
                "--format=" + fields);
    }

    /** {@code cpus} is the size of the real cluster, or 0. */
    public static SacctListing read(InputStream listing, String delimiter, long cpus) {
        var cells = new Scanner(listing, StandardCharsets.UTF_8).useDelimiter(Pattern.quote(delimiter));
        var dropped = new Omissions();
        var served = new ArrayList<Schedule.Served>();
        for (Row row = Row.next(cells); row != null; row = Row.next(cells)) {
            if (row.number(Field.END) < 0) dropped.add("not yet ended");
            else if (row.number(Field.START) < 0) dropped.add("never started");
            else served.add(row.served());
        }
        List<LoggedJob> jobs = served.stream().map(Schedule.Served::job).toList();
        return new SacctListing(
                new JobLog("The cluster's history", jobs, dropped.list()),
                new Schedule("recorded", cpus, served, List.of()));
    }

    private record Row(Map<Field, String> cells) {
        static @Nullable Row next(Scanner listing) {
            Map<Field, String> cells = new EnumMap<>(Field.class);
            for (Field field : Field.values()) {
                if (!listing.hasNext()) return null;
                cells.put(field, listing.next().strip());
            }
            return new Row(cells);
        }

        Schedule.Served served() {
            var owner = new User((int) number(Field.UID), text(Field.USER), (int) number(Field.GID), text(Field.GROUP));
            long started = number(Field.START);
            long eligible = number(Field.ELIGIBLE) < 0 ? started : Math.min(started, number(Field.ELIGIBLE));
            long ran = number(Field.ELAPSEDRAW);
            JobSpec spec = spec();
            var job = new LoggedJob(number(Field.JOBIDRAW), owner, spec, eligible, ran);
            return new Schedule.Served(
                    job,
                    Math.max(0, number(Field.END) - eligible - ran),
                    ran,
                    spec.resources().tasks());
        }

        private JobSpec spec() {
            long minutes = number(Field.TIMELIMITRAW);
            return LoggedJob.named(text(Field.JOBNAME))
                    .withPartitions(List.of(text(Field.PARTITION)))
                    .withLabels(Labels.NONE.withAccount(text(Field.ACCOUNT)).withQos(text(Field.QOS)))
                    .withTiming(minutes > 0 ? Timing.NONE.limitedTo(new TimeLimit((int) minutes)) : Timing.NONE)
                    .withResources(resources());
        }

        private Resources resources() {
            Map<String, Long> given = amounts(Field.ALLOCTRES);
            int nodes = given.getOrDefault(NODES, 1L).intValue();
            int cpus = given.getOrDefault("cpu", 1L).intValue();
            long memoryMiB = given.getOrDefault(MEMORY, 0L);
            String features = text(Field.CONSTRAINTS);
            String licences = text(Field.LICENSES);
            return Resources.NONE
                    .with()
                    .minNodes(nodes)
                    .maxNodes(nodes)
                    .tasks(Math.max(cpus, nodes))
                    .memory(memoryMiB < nodes ? null : new Memory(Memory.Scope.NODE, memoryMiB / nodes))
                    .gres(GresRequest.NONE.withPerJob(gres(given)))
                    .constraint(features.isEmpty() ? null : Constraint.parse(features))
                    .licences(licences.isEmpty() ? List.<Licence>of() : Licence.parseList(licences))
                    .build();
        }

        /** Not those that merely came with an exclusive node, which other nodes may lack. */
        private List<Gres> gres(Map<String, Long> given) {
            Map<String, Long> asked = amounts(Field.REQTRES);
            var gres = new ArrayList<Gres>();
            asked.forEach((key, count) -> {
                // A typed count, such as gres/gpu:a100, repeats a part of the untyped one.
                if (!key.startsWith(GRES) || key.contains(":")) return;
                long onAllItsNodes = count * given.getOrDefault(NODES, 1L) / asked.getOrDefault(NODES, 1L);
                gres.add(new Gres(
                        key.substring(GRES.length()), null, Math.min(onAllItsNodes, given.getOrDefault(key, count))));
            });
            return gres;
        }

        private Map<String, Long> amounts(Field field) {
            Map<String, Long> amounts = new TreeMap<>();
            for (String item : Text.split(text(field), ',')) {
                List<String> pair = Text.split(item, '=');
                if (pair.size() != 2) continue;
                String key = pair.getFirst();
                amounts.put(
                        key, key.equals(MEMORY) ? Sizes.parseMiB(pair.getLast()) : Sizes.parseCount(pair.getLast()));
            }
            return amounts;
        }

        private String text(Field field) {
            return cells.getOrDefault(field, "");
        }

        /** Negative for a word such as None or UNLIMITED. */
        private long number(Field field) {
            return Digits.value(text(field));
        }
    }
}
