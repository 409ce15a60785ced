package sluice.app.simulate;

import static sluice.cli.command.Option.NO_LETTER;
import static sluice.cli.command.Option.flag;
import static sluice.cli.command.Option.value;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.OptionTable;
import sluice.model.config.Scheduling.Policy;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;
import sluice.model.text.Excerpt;
import sluice.model.text.Text;

/** What {@code sluice simulate} was asked for. */
final class SimulateOptions {
    static final int MAX_CPUS = 100_000_000;

    static final OptionTable<SimulateOptions> TABLE = new OptionTable<>(
            "sluice simulate",
            """
            sluice simulate TRACE|--history [OPTION...]
            Replays jobs through the cluster's own scheduling code, and prints their wait, slowdown and utilisation.
            TRACE is in the Standard Workload Format, and may be gzipped; - is standard input.
            """,
            1,
            List.of(
                    value(
                            NO_LETTER,
                            "policy",
                            "LIST",
                            "easy, conservative, responsive; else all three, or the configuration's",
                            SimulateOptions::addPolicies),
                    value(
                                    NO_LETTER,
                                    "cpus",
                                    "N",
                                    "the machine's size; else the trace's MaxProcs",
                                    SimulateOptions::setCpus)
                            .alias("processors"),
                    value(
                            NO_LETTER,
                            "config",
                            "FILE",
                            "replay on the cluster that this slurm.conf describes",
                            (o, name) -> o.config = file("--config", name)),
                    flag(NO_LETTER, "history", "replay this cluster's jobs; needs --config", o -> o.history = true),
                    value(
                            'S',
                            "starttime",
                            "TIME",
                            "the history from this time, as for sacct",
                            (o, time) -> o.from = time),
                    value('E', "endtime", "TIME", "the history until this time", (o, time) -> o.until = time),
                    value(
                            NO_LETTER,
                            "schedule",
                            "OUT.swf",
                            "write each job's simulated wait, for one policy",
                            (o, name) -> o.schedule = file("--schedule", name)),
                    value(
                            NO_LETTER,
                            "report",
                            "OUT.html",
                            "write a page with plots that compares the policies",
                            (o, name) -> o.report = file("--report", name))));

    final Set<Policy> policies = new LinkedHashSet<>();

    /** 0 if not given. */
    int cpus;

    boolean history;

    @Nullable
    Path trace;

    @Nullable
    Path config;

    @Nullable
    Path schedule;

    @Nullable
    Path report;

    @Nullable
    String from;

    @Nullable
    String until;

    static SimulateOptions of(OptionTable.Scanned<SimulateOptions> words) {
        var options = new SimulateOptions();
        words.options().forEach(given -> given.applyTo(options));
        if (words.operands().size() + (options.history ? 1 : 0) != 1)
            throw misuse("Name one trace, or ask for --history.");
        if (!options.history) options.trace = file("The trace", words.operands().getFirst());
        if (options.policies.isEmpty() && options.config == null) options.policies.addAll(List.of(Policy.values()));
        options.check();
        return options;
    }

    static String name(Policy policy) {
        return policy.name().toLowerCase(Locale.ROOT);
    }

    private void check() {
        if (history && config == null) throw misuse("--history needs --config, with the slurm.conf to try.");
        if (!history && (from != null || until != null)) throw misuse("--starttime and --endtime are for --history.");
        if (cpus > 0 && config != null) throw misuse("--cpus and --config exclude each other.");
        if (schedule != null && policies.size() > 1) throw misuse("--schedule needs one --policy.");
    }

    private void addPolicies(String list) {
        for (String word : Text.split(list, ',')) {
            policies.add(Arrays.stream(Policy.values())
                    .filter(policy -> policy.name().equalsIgnoreCase(word.strip()))
                    .findFirst()
                    .orElseThrow(() -> new Refused(
                            Code.BAD_VALUE,
                            "There is no policy " + Excerpt.of(word) + ".",
                            "Choose from easy, conservative and responsive.")));
        }
    }

    private void setCpus(String text) {
        long count = Digits.value(text);
        if (count < 1 || count > MAX_CPUS)
            throw misuse("--cpus needs a number from 1 to " + MAX_CPUS + ", not " + Excerpt.of(text) + ".");
        cpus = (int) count;
    }

    private static Path file(String what, String name) {
        if (name.isEmpty()) throw misuse(what + " needs a file's name.");
        return Path.of(name);
    }

    private static Refused misuse(String cause) {
        return new Refused(Code.BAD_VALUE, cause, "`sluice simulate --help` lists the options.");
    }
}
