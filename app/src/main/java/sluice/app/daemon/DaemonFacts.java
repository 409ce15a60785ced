package sluice.app.daemon;

import java.util.Map;
import java.util.Optional;
import sluice.app.home.Home;
import sluice.cli.client.Probe;
import sluice.model.text.Digits;

/** What a daemon tells a probe. It may be of another build than whoever asks, so any fact may be missing. */
public record DaemonFacts(
        long pid,
        String started,
        String build,
        String cluster,
        String configDigest,
        long runningJobs,
        long waitingJobs) {

    /** Empty if no daemon answers. */
    public static Optional<DaemonFacts> ask(Home home) {
        return Probe.ask(home.socket())
                .map(facts -> new DaemonFacts(
                        Digits.value(facts.getOrDefault("pid", "")),
                        facts.getOrDefault("started", ""),
                        facts.getOrDefault("build", ""),
                        facts.getOrDefault("cluster", ""),
                        facts.getOrDefault("config", ""),
                        Digits.value(facts.getOrDefault("running", "0")),
                        Digits.value(facts.getOrDefault("waiting", "0"))));
    }

    Map<String, String> asPairs() {
        return Map.of(
                "pid", Long.toString(pid),
                "started", started,
                "build", build,
                "cluster", cluster,
                "config", configDigest,
                "running", Long.toString(runningJobs),
                "waiting", Long.toString(waitingJobs));
    }

    public String summary() {
        return cluster + " (pid " + pid + ").";
    }
}
