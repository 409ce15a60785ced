package sluice.cli.request;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import sluice.cli.command.Exit;
import sluice.cli.terminal.Invocation;
import sluice.model.config.Access;
import sluice.model.text.Text;

/** What a job takes over from its caller's process: resource limits and the umask. */
final class Propagation {
    private static final List<String> LIMITS = Access.LIMIT_NAMES;
    private static final Pattern UMASK = Pattern.compile("0?[0-7]{1,3}");

    private Propagation() {}

    /** The numbers of the limits that --propagate names. */
    static Set<Integer> parse(String text) {
        if (text.isEmpty() || text.equalsIgnoreCase("ALL")) return Access.DEFAULTS.propagatedLimits();
        if (text.equalsIgnoreCase("NONE")) return Set.of();
        var numbers = new HashSet<Integer>();
        for (String name : Text.split(text, ',')) {
            int number = LIMITS.indexOf(name.toUpperCase(Locale.ROOT).replace("RLIMIT_", ""));
            if (number < 0) {
                throw Exit.error(1, "Bad rlimit name: " + name, "--propagate=" + text + " is not valid.")
                        .explained("Write ALL, NONE or some of " + String.join(",", LIMITS) + ".");
            }
            numbers.add(number);
        }
        return numbers;
    }

    static int umask(Invocation invocation) {
        return invocation
                .variable("SLURM_UMASK")
                .filter(UMASK.asMatchPredicate())
                .map(octal -> Integer.parseInt(octal, 8))
                .orElse(invocation.umask());
    }
}
