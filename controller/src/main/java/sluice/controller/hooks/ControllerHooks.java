package sluice.controller.hooks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import sluice.api.hook.Hook;
import sluice.api.hook.HookVariables;
import sluice.core.state.Snapshot;
import sluice.model.config.ClusterConfig;
import sluice.model.config.Hooks;
import sluice.model.config.JobCompletion;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.JobId;
import sluice.model.job.Run;
import sluice.model.node.Observation;
import sluice.model.node.PowerOrder;
import sluice.model.text.Text;

/**
 * Starts the programs that a commit calls for. Those that the core waits for, PrologSlurmctld and the power programs, run
 * again if a restart cut them short. The news of a job's end is not durable: what a crash catches on its way is lost.
 */
public final class ControllerHooks implements AutoCloseable {
    private static final Duration CLOSING_PATIENCE = Duration.ofSeconds(2);
    private static final System.Logger LOG = System.getLogger(ControllerHooks.class.getName());

    private final Supplier<Snapshot> views;
    private final Consumer<Observation> observations;
    private final Lane prologs = new Lane("PrologSlurmctld", 16);
    private final Lane epilogs = new Lane("EpilogSlurmctld", 16);
    private final Lane scripts = new Lane("jobcomp/script", 4);
    private final Lane log = new Lane("jobcomp/filetxt", 1);
    // Apart, so that nodes which are slow to stop cannot keep others from starting.
    private final Lane suspensions = new Lane("SuspendProgram", 8);
    private final Lane resumptions = new Lane("ResumeProgram", 32);
    private final Set<Attempt> inProlog = ConcurrentHashMap.newKeySet();
    private volatile Map<String, String> common = Map.of();

    private record Attempt(JobId job, int restarts) {
        static Attempt of(Job job) {
            return new Attempt(job.id(), job.restarts());
        }
    }

    public ControllerHooks(Supplier<Snapshot> views, Consumer<Observation> observations) {
        this.views = views;
        this.observations = observations;
    }

    /** What every program gets, so that the commands that it runs find this cluster. */
    public void give(Map<String, String> variables) {
        common = Map.copyOf(variables);
    }

    public void start() {
        views.get().started().forEach(job -> prologIfDue(job, views.get().config()));
    }

    /** Never waits. */
    public void committed(Snapshot before, Snapshot after, List<Event> events) {
        ClusterConfig config = after.config();
        for (Event event : events) {
            if (event instanceof Event.PowerOrdered(PowerOrder order)) power(order, config);
            else if (event instanceof Event.JobChanged(Job job)) prologIfDue(job, config);
        }
        Hooks hooks = config.hooks();
        if (hooks.completion().type() == JobCompletion.Type.NONE
                && hooks.controllerEpilogs().isEmpty()) return;
        List<Job> ended = newlyEnded(before, events);
        if (!ended.isEmpty()) announce(ended, config);
    }

    @Override
    public void close() {
        try {
            for (Lane lane : List.of(prologs, resumptions, suspensions)) lane.close(Duration.ZERO);
            for (Lane lane : List.of(log, scripts, epilogs)) lane.close(CLOSING_PATIENCE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** A record that has ended may be saved again, with a new comment, and that is no news. */
    private static List<Job> newlyEnded(Snapshot before, List<Event> events) {
        var wasLive = new HashSet<Attempt>();
        var ended = new LinkedHashMap<Attempt, Job>();
        for (Event event : events) {
            if (!(event instanceof Event.JobChanged(Job job))) continue;
            Job old = before.job(job.id());
            if (!job.hasEnded() || !before.issued(job.id()) || (old != null && old.restarts() == job.restarts()))
                wasLive.add(Attempt.of(job));
            if (job.hasEnded() && wasLive.contains(Attempt.of(job))) ended.put(Attempt.of(job), job);
        }
        return List.copyOf(ended.values());
    }

    private void prologIfDue(Job job, ClusterConfig config) {
        if (!job.awaits(Run.Awaited.CONTROLLER_PROLOG)) {
            if (!inProlog.isEmpty()) inProlog.remove(Attempt.of(job));
        } else if (inProlog.add(Attempt.of(job)) && !prologs.offer(() -> prolog(job, config))) {
            observations.accept(
                    new Observation.PrologEnded(job.id(), job.restarts(), "Too many jobs wait for PrologSlurmctld"));
        }
    }

    private void prolog(Job job, ClusterConfig config) throws InterruptedException {
        if (!inProlog.contains(Attempt.of(job))) return; // It was cancelled while it waited its turn.
        Optional<String> failure = Hook.runAll(
                "PrologSlurmctld",
                config.hooks().controllerPrologs(),
                withCommon(HookVariables.of(job, config.name(), "prolog_slurmctld")),
                config.hooks().prologTimeout());
        observations.accept(new Observation.PrologEnded(job.id(), job.restarts(), failure.orElse(null)));
    }

    private void announce(List<Job> ended, ClusterConfig config) {
        Hooks hooks = config.hooks();
        JobCompletion completion = hooks.completion();
        if (completion.type() == JobCompletion.Type.FILETXT) log.offer(() -> append(ended, config));
        for (Job job : ended) {
            if (completion.type() == JobCompletion.Type.SCRIPT) {
                scripts.offer(() -> new Hook(
                                "JobCompLoc",
                                List.of(completion.location()),
                                withCommon(Completion.variables(job, config.name())),
                                Hooks.FIXED_TIMEOUT)
                        .run());
            }
            if (job.run() != null && !hooks.controllerEpilogs().isEmpty()) {
                epilogs.offer(() -> Hook.runAll(
                        "EpilogSlurmctld",
                        hooks.controllerEpilogs(),
                        withCommon(HookVariables.of(job, config.name(), "epilog_slurmctld")),
                        hooks.epilogTimeout()));
            }
        }
    }

    /** The file is opened each time, so it may be rotated at any moment. */
    private static void append(List<Job> ended, ClusterConfig config) {
        String file = config.hooks().completion().location();
        String lines = ended.stream()
                .map(job -> Completion.line(job, config.name(), ZoneId.systemDefault()))
                .collect(Collectors.joining());
        try {
            Files.write(Path.of(file), Text.encode(lines), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException | InvalidPathException failure) {
            LOG.log(System.Logger.Level.WARNING, "Cannot write to JobCompLoc " + file + ": " + failure);
        }
    }

    private void power(PowerOrder order, ClusterConfig config) {
        Lane lane = order.kind() == PowerOrder.Kind.RESUME ? resumptions : suspensions;
        boolean queued = lane.offer(() -> observations.accept(new Observation.PowerProgramEnded(
                order, PowerProgram.run(order, config.power(), views.get(), common))));
        if (!queued) observations.accept(new Observation.PowerProgramEnded(order, false));
    }

    private Map<String, String> withCommon(Map<String, String> variables) {
        var all = new LinkedHashMap<>(variables);
        all.putAll(common);
        return all;
    }
}
