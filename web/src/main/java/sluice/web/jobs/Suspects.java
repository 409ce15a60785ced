package sluice.web.jobs;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.text.Text;

/** Finds the field to name when a job is refused as a whole: an option that the refusal mentions, or that its kind is about. */
final class Suspects {
    private static final Pattern MENTION = Pattern.compile("--([a-z][a-z-]*)");
    private static final String MEMORY = "mem mem-per-cpu mem-per-gpu";
    private static final String GRES = "gres gpus gpus-per-node gpus-per-task gpus-per-socket tres-per-task";
    private static final String CPUS = "cpus-per-task ntasks ntasks-per-node mincpus";

    private Suspects() {}

    /** Null if the job is not at fault. */
    static @Nullable String field(Submission submission, Refusal refusal) {
        if (refusal.code() == Code.UNREACHABLE || refusal.code() == Code.STORE_FAILED) return null;
        Map<String, Object> given = Objects.requireNonNullElse(submission.options(), Map.of());
        List<String> usual = Text.split(optionsOf(refusal.code()), ' ');
        List<String> suspects = Stream.of(mentions(refusal.cause()), usual.stream(), mentions(refusal.remedy()))
                .flatMap(names -> names)
                .toList();
        Optional<String> option = suspects.stream().filter(given::containsKey).findFirst();
        if (option.isPresent()) return "options." + option.get();
        if (submission.script().contains("\n#SBATCH")) return "script";
        return usual.isEmpty() ? "options" : "options." + usual.getFirst();
    }

    private static Stream<String> mentions(String text) {
        return MENTION.matcher(text).results().map(found -> found.group(1));
    }

    private static String optionsOf(Code code) {
        return switch (code) {
            case INVALID_PARTITION, NO_DEFAULT_PARTITION, PARTITION_UNAVAILABLE, GROUP_NOT_PERMITTED -> "partition";
            case INVALID_NODE_NAME -> "nodelist exclude nodefile";
            case INVALID_NODE_COUNT -> "nodes";
            case INVALID_FEATURE -> "constraint";
            case INVALID_PREFERENCE -> "prefer";
            case INVALID_GRES -> GRES;
            case INVALID_LICENSE -> "licenses";
            case INVALID_ARRAY -> "array";
            case INVALID_TIME_LIMIT -> "time deadline";
            case INVALID_LEAST_TIME -> "time-min";
            case INVALID_TIME -> "begin deadline";
            case INVALID_RESERVATION, RESERVATION_ACCESS -> "reservation";
            case INVALID_USER, ACCESS_DENIED -> "uid gid";
            case INVALID_ACCOUNT -> "account";
            case INVALID_QOS, ACCOUNTING_POLICY -> "qos";
            case INVALID_NICE -> "nice";
            case DEPENDENCY_PROBLEM, CIRCULAR_DEPENDENCY -> "dependency";
            case MEMORY_UNAVAILABLE, MEMORY_OVER_LIMIT -> MEMORY;
            case CPUS_UNAVAILABLE, TOO_MANY_CPUS -> CPUS;
            case DISK_UNAVAILABLE -> "tmp";
            case PROCESSORS_UNAVAILABLE -> "sockets-per-node cores-per-socket threads-per-core";
            case NODE_CONFIGURATION -> GRES + " constraint nodelist nodes " + CPUS + " " + MEMORY;
            default -> "";
        };
    }
}
