package sluice.cli.srun;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sluice.api.StepAccess;
import sluice.api.StepOutput;
import sluice.cli.command.Context;
import sluice.cli.command.Mailbox;
import sluice.cli.mpi.Coordinator;
import sluice.cli.mpi.Verdict;
import sluice.cli.relay.InputForwarder;
import sluice.cli.relay.Lane;
import sluice.cli.relay.OwnedSteps;
import sluice.cli.relay.Relay;
import sluice.cli.relay.TaskPrinter;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.Terminal;
import sluice.model.command.Action;
import sluice.model.job.Ending;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobState;
import sluice.model.signal.Signals;
import sluice.model.step.Stdio;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.model.time.TimeLimit;

/**
 * Sees a step through: relays its streams, obeys the caller's signals, -K and -W, and names the tasks that fail. All
 * decisions are made on srun's own thread, which never waits for the caller's output. It returns once the controller has
 * recorded the step's end and the last byte has reached the caller.
 */
final class RunningStep implements Relay.Sink {
    /** Tasks that fail together are given this long to do so, and are then named in one line. */
    private static final Duration FAILING_TOGETHER = Duration.ofMillis(100);

    /** Added to KillWait for the time that srun gives a step that it has killed. */
    private static final Duration KILL_MARGIN = Duration.ofSeconds(2);

    private enum Timer {
        NAME_FAILURES,
        KILL_ON_BAD_EXIT,
        WAIT,
        RANK_LOST,
        GIVE_UP
    }

    private final Context context;
    private final Terminal terminal;
    private final SrunSettings first;
    private final boolean killOnBadExit;
    private final int waitSeconds;
    private final OwnedSteps steps;
    private final Mailbox mailbox;
    private final List<Lane> lanes;
    private final boolean pty;
    private final TaskPrinter printer;
    private final TaskBoard board;
    private final Voice voice;
    private final Interrupts interrupts;
    private final Coordinator coordinator;
    private final MpiEnding mpiEnding;
    private final Map<Timer, Instant> timers = new EnumMap<>(Timer.class);
    private final Set<Timer> everSet = EnumSet.noneOf(Timer.class);

    /** The signal that srun is to report in place of its tasks' ends; 0 for none. */
    private volatile int endedBySignal;

    private boolean stoppedForBadExit;

    RunningStep(Context context, List<SrunSettings> parts, OwnedSteps steps, Mailbox mailbox) {
        this.context = context;
        this.terminal = context.terminal();
        this.first = parts.getFirst();
        this.steps = steps;
        this.mailbox = mailbox;
        killOnBadExit = parts.stream().anyMatch(part -> part.killOnBadExit);
        waitSeconds = parts.stream().mapToInt(part -> part.waitSeconds).max().orElse(0);
        lanes = Lane.of(steps.started());
        pty = stdio(steps.started().getFirst()).pty() != null;
        boolean labelled = steps.started().stream().anyMatch(step -> stdio(step).label());
        printer = new TaskPrinter(terminal, Lane.tasks(lanes), labelled, pty);
        board = new TaskBoard(terminal, lanes);
        voice = new Voice(terminal, printer, mailbox, first.request.quiet());
        interrupts = new Interrupts(first);
        mpiEnding = new MpiEnding(terminal, steps, voice);
        coordinator = new Coordinator(
                context.cluster(), lanes, parts.stream().anyMatch(part -> part.survivesBadExit), mailbox);
    }

    /** Returns what srun is to exit with. */
    ExitStatus finish() {
        if (pty) {
            terminal.catchSignals(Set.of(Signals.WINCH));
            terminal.enterRawMode();
        }
        try (coordinator;
                var relay = new Relay(context, lanes, StepAccess.Role.OWNER, this, mailbox)) {
            var input = new InputForwarder(terminal, relay, lanesWithInput(), mailbox, true);
            input.start();
            while (!isOver(relay)) {
                setTimers();
                switch (mailbox.next(untilNextTimer()).orElse(null)) {
                    case CallerEvent.Input piece -> input.forward(piece);
                    case CallerEvent.Resized(int rows, int columns) ->
                        relay.resize(new Stdio.WindowSize(rows, columns));
                    case CallerEvent.Signal(int signal) -> obey(signal);
                    case null, default -> {}
                }
                fireTimers();
            }
        }
        return verdict();
    }

    @Override
    public void beforeRelease() {
        coordinator.awaitDeliveries();
    }

    @Override
    public void accept(Lane lane, StepOutput output) {
        // A reader that has had enough is no fault to report.
        if (output instanceof StepOutput.Notice && endedBySignal == Signals.PIPE) return;
        printer.print(lane, output);
        if (output instanceof StepOutput.TaskEnded task) board.record(lane, task);
    }

    private boolean isOver(Relay relay) {
        boolean coordinated = coordinator.isDone();
        heedCoordinator(false);
        List<Step> current = steps.current();
        if (!stoppedForBadExit
                && mpiEnding.exit() == null
                && endedBySignal != Signals.PIPE
                && current.stream().anyMatch(RunningStep::wasStopped)) {
            voice.informOnce(
                    "aborted",
                    "Job step aborted: Waiting up to " + patience().toSeconds() + " seconds for job step to finish.");
        }
        if (current.stream().anyMatch(step -> step.ending() == null)) return false;
        // A node that has failed may never close its channel.
        if (current.stream().anyMatch(step -> step.state() == JobState.NODE_FAIL)) {
            relay.close();
            coordinator.close();
        }
        if (!relay.isDrained() || !coordinated) return false;
        nameFailures();
        return voice.isSilent();
    }

    /** A lost rank is no reason to end a step whose tasks are ending anyway. */
    private void heedCoordinator(boolean graceIsOver) {
        Verdict verdict = coordinator.verdict();
        if (verdict == null || endedBySignal != 0) return;
        if (verdict.kind() != Verdict.Kind.RANK_LOST) mpiEnding.carryOut(verdict);
        else if (!graceIsOver) set(Timer.RANK_LOST, MpiEnding.GRACE);
        else if (!board.allEnded() && steps.current().stream().noneMatch(RunningStep::wasStopped))
            mpiEnding.carryOut(verdict);
    }

    private void obey(int signal) {
        switch (interrupts.of(signal, context.clock().instant())) {
            case SHOW_STATES -> {
                voice.inform("interrupt (one more within 1 sec to abort)");
                board.states().forEach(voice::inform);
            }
            case FORWARD -> forward(signal);
            case INTERRUPT -> {
                endedBySignal = signal;
                forward(signal);
                terminate();
            }
            // When a job is ended, srun gets SIGTERM with the rest of its script. The tasks still have their KillWait.
            case TERMINATE -> {
                if (steps.current().stream().noneMatch(RunningStep::wasStopped)) terminate();
                else set(Timer.GIVE_UP, patience());
            }
            case OUTPUT_CLOSED -> {
                endedBySignal = signal;
                steps.control(new Action.Abandon());
            }
            case LEAVE -> leave(Signals.INT);
        }
    }

    private void forward(int signal) {
        if (signal == Signals.INT) voice.inform("sending Ctrl-C to " + name());
        steps.control(new Action.Signal(signal, Action.Signal.Scope.STEPS));
    }

    private void terminate() {
        voice.inform("forcing job termination");
        steps.control(new Action.Cancel(true));
        set(Timer.GIVE_UP, patience());
    }

    /** The caller's death abandons the step and any job of its own, just as if it had been killed. */
    private void leave(int signal) {
        terminal.quit(new ExitStatus(0, signal).shellStatus());
    }

    private void setTimers() {
        if (board.hasUnnamedFailures())
            timers.putIfAbsent(Timer.NAME_FAILURES, context.clock().instant().plus(FAILING_TOGETHER));
        if (killOnBadExit && !board.worst().succeeded()) set(Timer.KILL_ON_BAD_EXIT, FAILING_TOGETHER);
        if (waitSeconds > 0 && board.anyEnded()) set(Timer.WAIT, Duration.ofSeconds(waitSeconds));
    }

    /** Sets a timer that fires only once. */
    private void set(Timer timer, Duration delay) {
        if (everSet.add(timer)) timers.put(timer, context.clock().instant().plus(delay));
    }

    private Duration untilNextTimer() {
        return timers.values().stream()
                .min(Comparator.naturalOrder())
                .map(due -> Duration.between(context.clock().instant(), due))
                .orElse(TimeLimit.UNLIMITED.duration());
    }

    private void fireTimers() {
        Instant now = context.clock().instant();
        for (Timer timer : Timer.values()) {
            Instant due = timers.get(timer);
            if (due == null || due.isAfter(now)) continue;
            timers.remove(timer);
            switch (timer) {
                case NAME_FAILURES -> nameFailures();
                case KILL_ON_BAD_EXIT -> stopForBadExit();
                case WAIT -> stopStragglers();
                case RANK_LOST -> heedCoordinator(true);
                case GIVE_UP -> leave(endedBySignal != 0 ? endedBySignal : Signals.KILL);
            }
        }
    }

    private void nameFailures() {
        if (endedBySignal == 0) board.nameFailures(voice);
    }

    private void stopForBadExit() {
        if (board.allEnded() || steps.current().stream().allMatch(RunningStep::wasStopped)) return;
        nameFailures();
        stoppedForBadExit = true;
        voice.informOnce("terminating", "Terminating " + name());
        steps.control(new Action.Cancel(false));
    }

    private void stopStragglers() {
        if (board.allEnded()) return;
        voice.inform("First task exited " + waitSeconds + "s ago");
        board.states().forEach(voice::inform);
        voice.informOnce("terminating", "Terminating " + name());
        steps.control(new Action.Cancel(true));
    }

    /** A task whose end was never heard of did not succeed, whatever the others did. */
    private ExitStatus verdict() {
        if (endedBySignal != 0) return new ExitStatus(0, endedBySignal);
        ExitStatus ofMpi = mpiEnding.exit();
        if (ofMpi != null) return ofMpi;
        List<Step> ended = steps.current();
        ExitStatus exit = ended.stream().map(Step::exit).reduce(board.worst(), ExitStatus::worse);
        if (board.allEnded()) return exit;
        String why = ended.stream()
                .map(RunningStep::whyUnfinished)
                .flatMap(Optional::stream)
                .findFirst()
                .orElse("did not run to its end");
        terminal.atomically(
                () -> board.unaccounted().forEach(tasks -> printer.line("srun: error: " + tasks + ": " + why)));
        return exit.succeeded() ? new ExitStatus(1, 0) : exit;
    }

    private static Optional<String> whyUnfinished(Step step) {
        Ending ending = Objects.requireNonNull(step.ending());
        if (ending.cause() != null) return Optional.of(ending.cause());
        return Optional.of(ending.state())
                .filter(state -> state != JobState.COMPLETED)
                .map(state -> "The step ended as " + state);
    }

    private List<Lane> lanesWithInput() {
        Map<StepKey, Stdio> stdio = steps.started().stream().collect(Collectors.toMap(Step::key, RunningStep::stdio));
        return lanes.stream()
                .filter(lane -> InputForwarder.feeds(Objects.requireNonNull(stdio.get(lane.step())), lane))
                .toList();
    }

    private Duration patience() {
        return context.cluster().config().killWait().plus(KILL_MARGIN);
    }

    private String name() {
        return "StepId=" + steps.started().getFirst().key();
    }

    private static boolean wasStopped(Step step) {
        return step.stop() != null;
    }

    private static Stdio stdio(Step step) {
        return Objects.requireNonNull(step.spec()).program().stdio();
    }
}
