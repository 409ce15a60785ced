package sluice.cli.request;

import static sluice.cli.command.Option.NO_LETTER;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import sluice.api.Cluster;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Exit;
import sluice.cli.command.Option;
import sluice.cli.command.Option.Argument;
import sluice.model.resource.Resources;
import sluice.model.resource.Switches;
import sluice.model.text.Excerpt;
import sluice.model.time.Durations;

/** Options for what only some sites have: other clusters, reservations, topologies, burst buffers and containers. */
final class SiteOptions {
    private static final String NO_CONTAINERS = "jobs do not run in OCI containers";

    static final List<Option<JobRequest>> ROWS = List.of(
            Values.kept('M', "clusters", "NAMES", "must name this cluster, or all")
                    .alias("cluster"),
            Values.kept(NO_LETTER, "reservation", "NAME", "run in this reservation"),
            Values.kept(NO_LETTER, "uid", "USER", "for an administrator's sbatch: the job is this user's"),
            Values.kept(NO_LETTER, "gid", "GROUP", "likewise, with this one of the user's groups"),
            Option.optionalValue(
                    'k',
                    "no-kill",
                    "off",
                    "go on without a node that fails, unless the script runs there",
                    (request, text) -> request.survivesNodeFailure = survivesFailures(text)),
            Option.flag(
                    's',
                    "oversubscribe",
                    "share CPUs with other jobs, where the partition allows it",
                    request -> request.resources = request.resources.withSharing(Resources.Sharing.OVERSUBSCRIBE)),
            Option.harmless(NO_LETTER, "cluster-constraint", Argument.REQUIRED, "there is no federation"),
            Option.harmless(NO_LETTER, "network", Argument.REQUIRED, "there is no switch to configure"),
            Option.harmless(NO_LETTER, "power", Argument.REQUIRED, "power is not managed"),
            Option.harmless(NO_LETTER, "stepmgr", Argument.NONE, "steps are managed in one way only"),
            Option.value(
                    NO_LETTER,
                    "switches",
                    "COUNT[@TIME]",
                    "wait up to TIME for nodes on so few leaf switches",
                    SiteOptions::setSwitches),
            Values.checked(NO_LETTER, "segment", "there is no block topology", text -> Values.count("--segment", text)),
            Values.checked(
                    NO_LETTER,
                    "delay-boot",
                    "nodes are never rebooted",
                    text -> Values.parse("delay-boot", text, Durations::parse)),
            Values.checked(
                    NO_LETTER,
                    "profile",
                    "there is no profiling store",
                    Values.matching(
                            "all|none|(?:(?:energy|task|lustre|filesystem|network)(?:,|$))++",
                            text -> Exit.error(Submitter.USAGE_STATUS, "invalid --profile=" + text + " option"))),
            Option.unsupported(NO_LETTER, "bb", Argument.REQUIRED, "there are no burst buffers"),
            Option.unsupported(NO_LETTER, "bbf", Argument.REQUIRED, "there are no burst buffers"),
            Option.unsupported(NO_LETTER, "container", Argument.REQUIRED, NO_CONTAINERS),
            Option.unsupported(NO_LETTER, "container-id", Argument.REQUIRED, NO_CONTAINERS),
            Option.unsupported(NO_LETTER, "mcs-label", Argument.REQUIRED, "there are no security labels"),
            Option.unsupported(NO_LETTER, "reboot", Argument.NONE, "nodes are never rebooted"),
            Option.unsupported(NO_LETTER, "resv-ports", Argument.OPTIONAL, "ports are not reserved"));

    /** For sbatch and salloc. */
    static final List<Option<JobRequest>> ALLOCATING = List.of(Values.checked(
            NO_LETTER,
            "wait-all-nodes",
            "jobs get only nodes that are ready",
            text -> Values.choice("wait-all-nodes", text, "0", "1")));

    private SiteOptions() {}

    /** Refuses a job that needs what this cluster lacks. */
    static void check(JobRequest request) {
        if (request.quiet() && request.verbosity > 0)
            throw Exit.error(1, "don't specify both --verbose (-v) and --quiet (-Q)");
        request.text("clusters").ifPresent(names -> checkClusters(request, names));
        Impersonation.owner(request);
        request.text("reservation").ifPresent(name -> useReservation(request, name));
    }

    private static boolean survivesFailures(String text) {
        return text.isEmpty() || !Set.of("off", "no").contains(Values.choice("no-kill", text, "off", "no", "set"));
    }

    private static void setSwitches(JobRequest request, String text) {
        String[] parts = text.split("@", 2);
        int count = Values.count("--switches", parts[0]);
        Optional<String> wait = parts.length > 1
                ? Optional.of(parts[1])
                : request.context.invocation().variable(request.submitter.variablePrefix() + "WAIT4SWITCH");
        request.resources = request.resources.withSwitches(new Switches(
                count,
                wait.map(time -> Values.parse("switches", time, Durations::parse))
                        .orElse(null)));
    }

    /** Without a slurm.conf, a script from another site runs here whichever cluster it names. */
    private static void checkClusters(JobRequest request, String names) {
        if (!ClusterNames.standsIn(request.context.cluster().config(), names)) return;
        request.warn("There is no cluster " + Excerpt.of(names) + " here, so the job runs on this machine.");
    }

    /** Without a slurm.conf, a script that names another site's reservation runs without it. */
    private static void useReservation(JobRequest request, String name) {
        Cluster cluster = request.context.cluster();
        if (cluster.config().detected()
                && cluster.reservations().stream().noneMatch(each -> each.name().equals(name))) {
            request.warn("There is no reservation " + Excerpt.of(name) + " here, so the job runs without.");
        } else {
            request.labels = request.labels.withReservation(Values.orNull(name));
        }
    }
}
