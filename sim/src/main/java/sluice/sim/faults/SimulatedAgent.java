package sluice.sim.faults;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.api.Nodes;
import sluice.model.node.NodeOrder;
import sluice.model.node.NodeReport;
import sluice.model.node.NodeReport.StepEnded;
import sluice.model.step.StopCause;
import sluice.model.text.Bytes;
import sluice.node.spool.Claim;
import sluice.node.spool.StepPlace;
import sluice.node.steps.Course;
import sluice.node.steps.Docket;

/**
 * One life of an agent: the real {@link Docket} and {@link Course} on a simulated {@link Machine}. What the real agent's
 * threads do is done here a move at a time, in any order, so that a crash can fall between any two.
 */
final class SimulatedAgent implements Docket.Site<SimulatedAgent.Step> {
    private final Machine machine;
    private final Dice dice;
    private final Consumer<NodeReport> reports;
    private final Docket<Step> docket = new Docket<>();
    private final List<Step> underWay = new ArrayList<>();
    private final List<Runnable> chores = new ArrayList<>();

    SimulatedAgent(Machine machine, Dice dice, Consumer<NodeReport> reports) {
        this.machine = machine;
        this.dice = dice;
        this.reports = reports;
        Map<StepPlace, Claim> claims = new LinkedHashMap<>();
        machine.claims().forEach((key, claim) -> {
            claims.put(new StepPlace(machine.name(), key), claim);
            if (claim instanceof Claim.Lost) machine.clearUpAfter(key);
        });
        docket.adopt(claims, this, machine.now()).forEach(Step::start);
    }

    NodeReport.Inventory inventory() {
        return docket.inventory(machine.name(), machine.bootId());
    }

    void deliver(NodeOrder order) {
        if (!order.holdsIn(machine.bootId())) return;
        docket.carryOut(order, _ -> Bytes.EMPTY, this).ifPresent(reports);
    }

    /** Lets some of its threads make a move, or with {@code eager} all. */
    void work(boolean eager) {
        underWay.removeIf(step -> (eager || !dice.oneIn(3)) && step.advance());
        for (int left = chores.size(); left > 0 && (eager || !dice.oneIn(4)); left--)
            chores.remove(dice.below(chores.size())).run();
    }

    /** Whether every order that it has had is carried out. */
    boolean hasCaughtUp() {
        return chores.isEmpty() && underWay.stream().allMatch(step -> step.outbox.isEmpty());
    }

    boolean isIdle() {
        return chores.isEmpty() && underWay.isEmpty();
    }

    @Override
    public Step toLaunch(StepPlace place, NodeOrder.Launch launch, Nodes.Blobs blobs) {
        return new Step(place, launch, null);
    }

    @Override
    public Step toFollow(StepPlace place, Claim.Terms terms) {
        return new Step(place, null, null);
    }

    @Override
    public Step over(StepPlace place, StepEnded end) {
        return new Step(place, null, end);
    }

    @Override
    public void forget(StepPlace place, StepEnded end) {
        chores.add(() -> {
            machine.forget(place.key());
            chores.add(() -> docket.drop(place, end));
        });
    }

    final class Step implements Docket.Step, Course.Means {
        private final StepPlace place;
        private final NodeOrder.@Nullable Launch launch;
        private final Course course;
        private final List<Consumer<Supervisor>> outbox = new ArrayList<>();
        private @Nullable StepEnded ended;

        private Step(StepPlace place, NodeOrder.@Nullable Launch launch, @Nullable StepEnded ended) {
            this.place = place;
            this.launch = launch;
            this.ended = ended;
            course = new Course(place, this, launch != null, machine::now);
        }

        /** Returns whether it is over. */
        private boolean advance() {
            StepEnded end = course.advance();
            if (end == null) return false;
            ended = end;
            chores.add(() -> reports.accept(end));
            return true;
        }

        @Override
        public void start() {
            underWay.add(this);
        }

        @Override
        public @Nullable StepEnded ended() {
            return ended;
        }

        @Override
        public void stop(StopCause cause) {
            course.stop(cause);
            outbox.add(supervisor -> supervisor.stop(cause));
        }

        @Override
        public void pace(boolean suspended, @Nullable Instant deadline) {
            outbox.add(supervisor -> supervisor.pace(suspended, deadline));
        }

        @Override
        public void signal(int signal, boolean descendants) {} // The simulated tasks ignore signals.

        @Override
        public void note(String text) {}

        @Override
        public Claim inspect() {
            return machine.claims().getOrDefault(place.key(), new Claim.Absent());
        }

        @Override
        public @Nullable StepEnded launch() throws IOException {
            if (launch == null || dice.oneIn(20)) throw new IOException("The launcher died");
            machine.launch(launch);
            return follow();
        }

        @Override
        public @Nullable StepEnded follow() {
            Supervisor supervisor = machine.supervisors().get(place.key());
            if (supervisor == null) return null;
            outbox.forEach(order -> order.accept(supervisor));
            outbox.clear();
            return null;
        }

        @Override
        public void claimAsStopped(StopCause cause, Instant now) throws IOException {
            machine.claimAsStopped(place.key(), cause, now);
        }

        @Override
        public void clearUp() {
            machine.clearUpAfter(place.key());
        }
    }
}
