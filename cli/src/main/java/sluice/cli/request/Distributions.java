package sluice.cli.request;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sluice.cli.command.Exit;
import sluice.cli.terminal.Invocation;
import sluice.model.resource.Distribution;
import sluice.model.text.Digits;

/** The value of --distribution. Its later parts place tasks on sockets and cores, to which nothing is bound here. */
final class Distributions {
    private static final Pattern FORM = Pattern.compile(
            "(\\*|block|cyclic|arbitrary|hostfile|plane(?:=(\\d{1,9}))?|)(?::(?:\\*|block|f?cyclic)){0,2}(?:(?:^|,)(?:nopack|(pack)))?",
            Pattern.CASE_INSENSITIVE);

    private Distributions() {}

    /** An arbitrary distribution has no nodes yet: they come from another option. */
    static Distribution parse(String text, Invocation invocation) {
        Matcher form = FORM.matcher(text);
        if (text.isEmpty() || !form.matches()) {
            throw Values.invalid("distribution", "Write block, cyclic, plane=SIZE or arbitrary, as in block:cyclic.");
        }
        boolean packed = form.group(3) != null;
        return switch (form.group(1).toLowerCase(Locale.ROOT)) {
            case "", "*" -> packed ? new Distribution.Block(true) : Distribution.DEFAULT;
            case "block" -> new Distribution.Block(packed);
            case "cyclic" -> new Distribution.Cyclic();
            case "arbitrary", "hostfile" -> new Distribution.Arbitrary(List.of());
            default ->
                plane(Optional.ofNullable(form.group(2))
                        .or(() -> invocation.variable("SLURM_DIST_PLANESIZE"))
                        .orElse(""));
        };
    }

    private static Distribution plane(String size) {
        long tasks = Digits.value(size);
        if (tasks > 0 && tasks <= Integer.MAX_VALUE) return new Distribution.Plane((int) tasks);
        throw Exit.error(
                Submitter.USAGE_STATUS,
                "Invalid plane size or size not specified",
                "Invalid --distribution specification");
    }
}
