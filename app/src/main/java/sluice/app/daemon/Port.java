package sluice.app.daemon;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.api.Nodes;
import sluice.app.home.Home;
import sluice.app.machine.Machine;
import sluice.controller.Callers;
import sluice.controller.Controller;
import sluice.model.node.NodeReport;
import sluice.model.user.User;
import sluice.node.Agent;
import sluice.wire.Hub;
import sluice.wire.hub.ControllerSide;
import sluice.wire.link.Endpoint;

/** The controller's way to other machines. A cluster of one machine never loads this class, and so never Netty. */
public final class Port implements AutoCloseable {
    private final Hub hub;
    private final Agent agent;

    Port(Home home, Endpoint listen, ClusterTerms terms, Agent agent) {
        this.agent = agent;
        hub = new Hub(new Hub.Settings(home.authority(), listen, terms.network(), terms.asPairs()), agent);
    }

    /** Where other machines find one that listens there: for "every address", at the host's name. */
    public static Endpoint reachable(Endpoint listen) {
        return listen.host().matches("[0.:]+") ? new Endpoint(Machine.here().hostname(), listen.port()) : listen;
    }

    /** Members and this machine's own nodes alike. */
    Nodes nodes() {
        return hub;
    }

    /** Returns the port's number, which the system chooses if 0 was asked for. */
    int open(Controller controller, Callers callers) {
        hub.serve(new Side(controller, callers, () -> true, () -> true), agent::knows);
        return hub.endpoint().port();
    }

    @Override
    public void close() {
        hub.close();
    }

    /**
     * The controller as the hub sees it.
     *
     * @param leads false once another controller may have taken over, by this machine's clock
     * @param confirmed the same, by asking the store
     */
    public record Side(Controller controller, Callers callers, BooleanSupplier leads, BooleanSupplier confirmed)
            implements ControllerSide {
        @Override
        public void checkLeading() {
            if (!leads.getAsBoolean()) throw new ClusterStopping();
        }

        @Override
        public void confirmLeading() {
            if (!confirmed.getAsBoolean()) throw new ClusterStopping();
        }

        @Override
        public Cluster sessionOfFellow(User user, String invocationId) {
            return callers.local(user, invocationId);
        }

        @Override
        public Optional<String> homeOf(String node) {
            return controller.homeOf(node);
        }

        @Override
        public List<String> nodesIn(String home) {
            return controller.nodesIn(home);
        }

        @Override
        public Cluster sessionFrom(String node, User claimed, String invocationId) {
            return callers.from(node, claimed, invocationId);
        }

        @Override
        public Cluster ownSession(String invocationId) {
            return controller.session(LocalCluster.DAEMON, invocationId);
        }

        @Override
        public void report(NodeReport report) {
            controller.report(report);
        }

        @Override
        public boolean heard(String member) {
            return controller.heard(member);
        }

        @Override
        public void disconnected(String member) {
            controller.disconnected(member);
        }

        @Override
        public long epoch() {
            return controller.epoch();
        }

        @Override
        public boolean awaitNodes(Collection<String> names, Duration patience) throws InterruptedException {
            return controller.awaitNodes(names, patience);
        }
    }
}
