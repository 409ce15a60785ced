package sluice.app.daemon;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sluice.app.home.Home;
import sluice.cli.client.Probe;
import sluice.model.text.Digits;

/**
 * What a daemon tells any user who probes it. It may be of another build than they, so any fact may be missing.
 *
 * @param web its web server's address, or why that could not start; empty if it is off
 */
public record DaemonFacts(long pid, String started, String build, boolean shared, String web, State state) {
    /**
     * What its part of the cluster is doing.
     *
     * @param role a controller's, as {@code Role.format} gives it
     * @param runningJobs on a member, only its own
     */
    public record State(
            String cluster, String configDigest, String role, long runningJobs, long waitingJobs, Link link) {}

    /**
     * The way to or from other machines. A text is empty where it does not apply.
     *
     * @param listening the address that other machines can join
     * @param trouble why a member has no connection to its controller
     * @param refused that will not pass by itself
     * @param standsBy it is a controller's, and does not lead
     * @param rows what else {@code sluice status} is to show, as lines of {@code LABEL=TEXT}
     */
    public record Link(
            String listening, String leaseEnd, String trouble, boolean refused, boolean standsBy, String rows) {
        public Link(String listening, String leaseEnd, String trouble, boolean refused) {
            this(listening, leaseEnd, trouble, refused, false, "");
        }

        public static String format(Map<String, String> rows) {
            return rows.entrySet().stream().map(Object::toString).collect(Collectors.joining("\n"));
        }
    }

    /** Empty if no daemon answers. */
    public static Optional<DaemonFacts> ask(Home home) {
        return Probe.ask(home.ownSocket()).map(DaemonFacts::of);
    }

    private static DaemonFacts of(Map<String, String> facts) {
        return new DaemonFacts(
                Digits.value(facts.getOrDefault("pid", "")),
                facts.getOrDefault("started", ""),
                facts.getOrDefault("build", ""),
                Boolean.parseBoolean(facts.get("shared")),
                facts.getOrDefault("web", ""),
                new State(
                        facts.getOrDefault("cluster", ""),
                        facts.getOrDefault("config", ""),
                        facts.getOrDefault("role", ""),
                        Digits.value(facts.getOrDefault("running", "0")),
                        Digits.value(facts.getOrDefault("waiting", "0")),
                        new Link(
                                facts.getOrDefault("listening", ""),
                                facts.getOrDefault("lease", ""),
                                facts.getOrDefault("trouble", ""),
                                Boolean.parseBoolean(facts.get("refused")),
                                Boolean.parseBoolean(facts.get("standby")),
                                facts.getOrDefault("rows", ""))));
    }

    Map<String, String> asPairs() {
        return Map.ofEntries(
                Map.entry("pid", Long.toString(pid)),
                Map.entry("started", started),
                Map.entry("build", build),
                Map.entry("shared", Boolean.toString(shared)),
                Map.entry("web", web),
                Map.entry("cluster", state.cluster()),
                Map.entry("config", state.configDigest()),
                Map.entry("role", state.role()),
                Map.entry("running", Long.toString(state.runningJobs())),
                Map.entry("waiting", Long.toString(state.waitingJobs())),
                Map.entry("listening", link().listening()),
                Map.entry("lease", link().leaseEnd()),
                Map.entry("trouble", link().trouble()),
                Map.entry("standby", Boolean.toString(link().standsBy())),
                Map.entry("rows", link().rows()),
                Map.entry("refused", Boolean.toString(link().refused())));
    }

    public Link link() {
        return state.link();
    }

    public String summary() {
        return state.cluster()
                + (link().listening().isEmpty() ? "" : ", listening on " + link().listening())
                + (shared ? ", for every user" : "") + " (pid " + pid + ").";
    }
}
