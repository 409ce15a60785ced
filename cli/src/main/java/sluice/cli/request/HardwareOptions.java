package sluice.cli.request;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Locale;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.resource.Resources;
import sluice.model.text.Text;

/**
 * Options about a node's insides. The scheduler only counts CPUs, and the node chooses which a job gets,
 * so most of these only choose nodes or change nothing.
 */
final class HardwareOptions {
    private static final String UNBOUND = "the node chooses the cores; --cpu-bind deals them to the tasks";
    private static final String NO_SPECIAL_CORES = "no cores are set aside for the system";
    private static final String FIXED_CLOCKS = "clock speeds are left as they are";
    private static final String SPEED = "(?:\\d+|low|medium|high|highm1)";
    private static final String GOVERNOR = "(?:conservative|ondemand|performance|powersave|schedutil|userspace)";
    private static final String[] B_PARTS = {"first", "second", "third"};

    static final List<Option<JobRequest>> ROWS = List.of(
            Values.counted(
                    NO_LETTER,
                    "sockets-per-node",
                    "use nodes with at least this many sockets",
                    (request, n) -> require(request, n, 0, 0)),
            Values.counted(
                    NO_LETTER,
                    "cores-per-socket",
                    "use nodes with at least this many cores a socket",
                    (request, n) -> require(request, 0, n, 0)),
            Values.counted(
                    NO_LETTER,
                    "threads-per-core",
                    "use nodes with at least this many threads a core",
                    (request, n) -> require(request, 0, 0, n)),
            Option.value(
                    'B',
                    "extra-node-info",
                    "S[:C[:T]]",
                    "the least sockets, cores and threads at once",
                    HardwareOptions::requireAll),
            Option.value(
                    NO_LETTER,
                    "gpu-bind",
                    "TYPE",
                    "show each task some GPUs: none, closest, per_task:N or single:1",
                    (_, text) -> GpuBinding.parse(text)),
            Option.value(
                    NO_LETTER,
                    "tres-bind",
                    "gres/gpu:TYPE",
                    "the same as --gpu-bind",
                    (_, text) -> GpuBinding.parseTres(text)),
            counting(NO_LETTER, "ntasks-per-core", UNBOUND, 1),
            counting(NO_LETTER, "ntasks-per-socket", UNBOUND, 1),
            counting('S', "core-spec", NO_SPECIAL_CORES, 0),
            counting(NO_LETTER, "thread-spec", NO_SPECIAL_CORES, 1),
            Values.checked(NO_LETTER, "hint", UNBOUND, HardwareOptions::checkHint),
            Values.checked(
                    NO_LETTER,
                    "mem-bind",
                    "tasks are not bound to memory; maps and masks are refused",
                    HardwareOptions::checkMemoryBinding),
            Values.checked(
                    NO_LETTER,
                    "gres-flags",
                    "devices are not tied to cores, and are not shared",
                    Values.matching(
                            "(?:(?:(?:disable|enforce)-binding|(?:one-task|multiple-tasks)-per-sharing|allow-task-sharing)(?:,|$))++",
                            _ -> Values.invalid("gres-flags", "Write enforce-binding or disable-binding."))),
            Values.checked(
                    NO_LETTER,
                    "cpu-freq",
                    FIXED_CLOCKS,
                    Values.matching(
                            GOVERNOR + "|" + SPEED + "(?:-" + SPEED + ")?(?::" + GOVERNOR + ")?",
                            text -> Exit.error(
                                    Submitter.USAGE_STATUS,
                                    "unrecognized --cpu-freq argument \"" + text + "\"",
                                    "Invalid --cpu-freq argument"))),
            Values.checked(
                    NO_LETTER,
                    "gpu-freq",
                    FIXED_CLOCKS,
                    Values.matching(
                            "(?:(?:verbose|(?:memory=|graphics=)?" + SPEED + ")(?:,|$))++",
                            text -> Exit.error(Submitter.USAGE_STATUS, "Invalid --gpu-freq argument: gpu:" + text))));

    private HardwareOptions() {}

    private static Option<JobRequest> counting(char letter, String name, String why, int least) {
        return Values.checked(letter, name, why, text -> Values.number("--" + name, text, least));
    }

    private static void checkMemoryBinding(String text) {
        if (text.toLowerCase(Locale.ROOT).contains("_mem")) {
            throw new Refused(
                    Code.UNSUPPORTED,
                    "--mem-bind with a map or a mask is not supported: tasks are not bound to memory.",
                    "Leave it out, or start each task with numactl.");
        }
        Values.matching(
                        "(?:(?:q|quiet|v|verbose|no|none|rank|local|sort|p|prefer)(?:,|$))++",
                        _ -> Exit.error(Submitter.USAGE_STATUS, "unrecognized --mem-bind argument \"" + text + "\""))
                .accept(text);
    }

    private static void checkHint(String text) {
        List<String> hints = List.of("compute_bound", "memory_bound", "multithread", "nomultithread");
        if (text.equals("help"))
            throw Exit.printing("Hints, which change nothing here: " + String.join(", ", hints) + "\n");
        for (String hint : Text.split(text, ',')) {
            if (!hints.contains(hint.toLowerCase(Locale.ROOT))) {
                throw Exit.error(1, "unrecognized --hint argument \"" + hint + "\", see --hint=help");
            }
        }
    }

    /** Each part is a least count, a range whose start is that, or {@code *}. */
    private static void requireAll(JobRequest request, String text) {
        String[] parts = text.split(":", B_PARTS.length);
        int[] least = new int[B_PARTS.length];
        for (int i = 0; i < parts.length; i++) {
            if (parts[i].isEmpty() || parts[i].equals("*")) continue;
            least[i] = Values.count(B_PARTS[i] + " arg of -B", parts[i].replaceFirst("(?<=\\d)-(\\d*|\\*)$", ""));
        }
        require(request, least[0], least[1], least[2]);
    }

    /** A count of 0 leaves that part as it was. */
    private static void require(JobRequest request, int sockets, int cores, int threads) {
        Resources.Processors old = request.resources.processors();
        request.resources = request.resources.withProcessors(new Resources.Processors(
                sockets > 0 ? sockets : old.sockets(),
                cores > 0 ? cores : old.coresPerSocket(),
                threads > 0 ? threads : old.threadsPerCore()));
    }
}
