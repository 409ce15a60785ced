package sluice.cli.scancel;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.squeue.JobFilters;
import sluice.model.command.Action;
import sluice.model.job.Job;
import sluice.model.job.JobState;
import sluice.model.refusal.Refused;
import sluice.model.signal.Signals;
import sluice.model.text.Text;

/** What one run of scancel was asked for. */
final class ScancelOptions {
    static final OptionTable<ScancelOptions> TABLE = new OptionTable<ScancelOptions>(
            "scancel",
            """
            scancel [OPTION...] [JOB[_TASK][.STEP]...]
            Ends or signals the jobs and steps that are named, or that match all of the filters.""",
            1,
            List.of(
                    label(
                                    'A',
                                    "account",
                                    "of this account",
                                    job -> job.spec().labels().account())
                            .variable("SCANCEL_ACCOUNT"),
                    label(
                                    'q',
                                    "qos",
                                    "of this quality of service",
                                    job -> job.spec().labels().qos())
                            .variable("SCANCEL_QOS"),
                    label(
                                    NO_LETTER,
                                    "wckey",
                                    "with this key",
                                    job -> job.spec().labels().wckey())
                            .variable("SCANCEL_WCKEY"),
                    label(
                            'R',
                            "reservation",
                            "in this reservation",
                            job -> job.spec().labels().reservation()),
                    filter(
                                    'n',
                                    "name",
                                    "with this name",
                                    name -> job -> job.spec().name().equals(name))
                            .alias("jobname")
                            .variable("SCANCEL_NAME"),
                    filter(
                                    'p',
                                    "partition",
                                    "in this partition",
                                    list -> JobFilters.inPartitions(Text.split(list, ',')))
                            .variable("SCANCEL_PARTITION"),
                    filter('t', "state", "that are PENDING, RUNNING or SUSPENDED", ScancelOptions::inState)
                            .variable("SCANCEL_STATE"),
                    Option.<ScancelOptions>value('u', "user", "USER", "only jobs of this user", (o, v) -> o.user = v)
                            .variable("SCANCEL_USER"),
                    Option.flag(NO_LETTER, "me", "only your own jobs", o -> o.onlyMine = true),
                    Option.value(
                            'w',
                            "nodelist",
                            "NODES",
                            "only jobs on these nodes, or those in this file",
                            (o, v) -> o.nodes = v),
                    Option.value(
                            's', "signal", "SIGNAL", "send this to the steps, and end nothing", ScancelOptions::signal),
                    Option.<ScancelOptions>flag(
                                    'b', "batch", "signal the batch script's shell alone", o -> o.batch = true)
                            .variable("SCANCEL_BATCH"),
                    Option.<ScancelOptions>flag(
                                    'f', "full", "signal the batch script and its children too", o -> o.full = true)
                            .variable("SCANCEL_FULL"),
                    Option.<ScancelOptions>flag('i', "interactive", "ask about each job", o -> o.interactive = true)
                            .variable("SCANCEL_INTERACTIVE"),
                    Option.flag('Q', "quiet", "say nothing of jobs that have ended", o -> o.quiet = true),
                    Option.<ScancelOptions>flag(
                                    'v', "verbose", "say what is done, and every failure", o -> o.verbose = true)
                            .variable("SCANCEL_VERBOSE"),
                    Option.<ScancelOptions>value(
                                    'M', "clusters", "NAMES", "this cluster's name, or all", (o, v) -> o.clusters = v)
                            .alias("cluster")
                            .variable("SLURM_CLUSTERS"),
                    Option.<ScancelOptions>harmless(
                                    NO_LETTER, "ctld", Option.Argument.NONE, "every signal goes through the controller")
                            .variable("SCANCEL_CTLD"),
                    Option.<ScancelOptions>harmless('c', "cron", Option.Argument.NONE, "no job comes from scrontab")
                            .variable("SCANCEL_CRON"),
                    Option.<ScancelOptions>harmless('H', "hurry", Option.Argument.NONE, "there are no burst buffers")
                            .variable("SCANCEL_HURRY"),
                    Option.unsupported(NO_LETTER, "sibling", Option.Argument.REQUIRED, "there is no federation")));

    /** @param value as it was given, for the message that nothing matches */
    record Filter(String value, Predicate<Job> test) {}

    /** By the name of the option that gave each. */
    final Map<String, Filter> filters = new TreeMap<>();

    @Nullable
    String user;

    @Nullable
    String nodes;

    @Nullable
    String clusters;
    /** 0 to end the job in the usual way. */
    int signal;

    boolean onlyMine;
    boolean batch;
    boolean full;
    boolean interactive;
    boolean quiet;
    boolean verbose;

    private static Option<ScancelOptions> filter(
            char letter, String name, String which, Function<String, Predicate<Job>> test) {
        return Option.value(
                letter,
                name,
                name.toUpperCase(Locale.ROOT),
                "only jobs " + which,
                (o, value) -> o.filters.put(name, new Filter(value, test.apply(value))));
    }

    private static Option<ScancelOptions> label(
            char letter, String name, String which, Function<Job, @Nullable String> label) {
        return filter(letter, name, which, value -> JobFilters.anyOf(value, label));
    }

    private static Predicate<Job> inState(String word) {
        JobState state = JobState.named(word)
                .orElseThrow(() -> Exit.verbatim(
                        1,
                        "Invalid job state specified: " + word,
                        "Valid job states are PENDING, RUNNING, and SUSPENDED"));
        return job -> job.state() == state;
    }

    private void signal(String name) {
        try {
            signal = Signals.parse(name);
        } catch (Refused unknown) {
            throw Exit.verbatim(1, "Unknown job signal: " + name)
                    .explained(unknown.refusal().explanation());
        }
    }

    /** To Slurm, SIGKILL is the usual way to end a job, with SIGTERM first. */
    boolean onlySignals() {
        return signal != 0 && signal != Signals.KILL;
    }

    Action action(boolean forSteps) {
        return Action.ofScancel(signal, batch, full, forSteps);
    }
}
