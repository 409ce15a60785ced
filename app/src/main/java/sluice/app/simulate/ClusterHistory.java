package sluice.app.simulate;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import sluice.app.home.Build;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Text;
import sluice.sim.trace.SacctListing;

/** Gets the cluster's history by running sacct, so the daemon decides what the caller sees, and opens nothing for them. */
final class ClusterHistory {
    /** A day after the epoch, which is not before it in any time zone. */
    private static final String EVER = "1970-01-02";

    private ClusterHistory() {}

    static SacctListing fetch(@Nullable String from, @Nullable String until) throws IOException {
        long cpus = cpus();
        String delimiter = UUID.randomUUID().toString();
        var arguments = new ArrayList<>(SacctListing.arguments(delimiter));
        arguments.add("--starttime=" + Objects.requireNonNullElse(from, EVER));
        if (until != null) arguments.add("--endtime=" + until);
        Process sacct = start("sacct", arguments);
        try (InputStream listing = sacct.getInputStream()) {
            SacctListing history = SacctListing.read(listing, delimiter, cpus);
            await("sacct", sacct);
            return history;
        }
    }

    /** 0 if the nodes are private. */
    private static long cpus() throws IOException {
        Process sinfo = start("sinfo", List.of("--all", "--Node", "--noheader", "--format=%c %N"));
        try (InputStream listing = sinfo.getInputStream()) {
            String nodes = Text.decode(listing.readAllBytes());
            await("sinfo", sinfo);
            return nodes.lines()
                    .distinct()
                    .mapToLong(line -> Math.max(0, Digits.value(line.substring(0, Digits.end(line, 0)))))
                    .sum();
        }
    }

    private static Process start(String command, List<String> arguments) throws IOException {
        var builder = new ProcessBuilder(Build.running().launcher().toString(), command)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.command().addAll(arguments);
        builder.environment().keySet().removeIf(name -> name.startsWith("SINFO_") || name.startsWith("SACCT_"));
        builder.environment().putAll(SacctListing.VARIABLES);
        return builder.start();
    }

    private static void await(String command, Process process) {
        if (process.onExit().join().exitValue() == 0) return;
        throw new Refused(
                Code.BAD_VALUE, "The history cannot be read, since " + command + " failed.", "Its message is above.");
    }
}
