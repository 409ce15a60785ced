package sluice.model.config;

import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys of slurm.conf that say what becomes of a job or a command that does not say itself. */
final class JobKeys {
    private static final int MAX_EXIT_CODE = 255;
    private static final Pattern AGE = Pattern.compile("([1-9]\\d{0,4})(|hours?|days?|months?)");

    static final KeyTable<CommandDefaults> COMMANDS = new KeyTable<CommandDefaults>("")
            .honour("JobFileAppend", (d, v) -> d.withAppendOutput(Values.yes(v)))
            .honour("KillOnBadExit", (d, v) -> d.withKillOnBadExit(Values.yes(v)))
            .honour("WaitTime", (d, v) -> d.withWaitSeconds(Values.isUnlimited(v) ? 0 : Values.number(v)))
            .honour("SrunProlog", (d, v) -> d.withSrunProlog(Values.program(v)))
            .honour("SrunEpilog", (d, v) -> d.withSrunEpilog(Values.program(v)));

    static final KeyTable<Requeueing> REQUEUEING = new KeyTable<Requeueing>("")
            .honour("RequeueExit", (r, v) -> r.withExitCodes(exitCodes(v)))
            .honour("RequeueExitHold", (r, v) -> r.withHeldExitCodes(exitCodes(v)))
            .honour("MaxBatchRequeue", (r, v) -> r.withMaxRestarts(Values.number(v)));

    private JobKeys() {}

    /** As slurmdbd.conf has it: a bare number is of months. A month is 31 days here, so that nothing goes early. */
    static @Nullable Duration retention(String value) {
        if (value.equalsIgnoreCase("NONE") || Values.isUnlimited(value)) return null;
        Matcher age = AGE.matcher(value.toLowerCase(Locale.ROOT));
        if (!age.matches()) throw Values.notOneOf(value, "NONE, or an age such as 12hours, 30days or 6months");
        Duration unit = switch (age.group(2)) {
            case "hour", "hours" -> Duration.ofHours(1);
            case "day", "days" -> Duration.ofDays(1);
            default -> Duration.ofDays(31);
        };
        return unit.multipliedBy(Integer.parseInt(age.group(1)));
    }

    private static Set<Integer> exitCodes(String value) {
        var codes = new HashSet<Integer>();
        for (String range : Values.flags(value)) {
            String[] ends = range.split("-", 2);
            int first = Values.number(ends[0], 0, MAX_EXIT_CODE);
            int last = Values.number(ends[ends.length - 1], first, MAX_EXIT_CODE);
            for (int code = first; code <= last; code++) codes.add(code);
        }
        return codes;
    }
}
