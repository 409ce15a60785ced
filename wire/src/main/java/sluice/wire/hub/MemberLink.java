package sluice.wire.hub;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import sluice.api.Cluster;
import sluice.model.config.NodeConfig;
import sluice.model.node.Member;
import sluice.model.node.NodeReport;
import sluice.model.text.Bytes;
import sluice.wire.calls.CallServer;
import sluice.wire.calls.KeptConfig;
import sluice.wire.codec.Malformed;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.Endpoint;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Reports;
import sluice.wire.protocol.Request;
import sluice.wire.steps.StepService;
import sluice.wire.trust.Certificates;
import sluice.wire.trust.Lease;

/** Serves one member's connection. The switch has no default, so a new request does not compile until it has a rule. */
final class MemberLink {
    private static final Duration SERVICE_PATIENCE = Duration.ofSeconds(1);

    private final ControllerSide controller;
    private final Grants grants;
    private final KeptConfig config;
    private final Seat seat;
    private final String name;
    private final Outbox outbox;
    private final Connection connection;
    private final StepService.Visitor visitor;
    private final CallServer calls = new CallServer();
    private final AtomicBoolean followed = new AtomicBoolean();

    MemberLink(
            ControllerSide controller,
            Grants grants,
            KeptConfig config,
            Seat seat,
            Outbox outbox,
            StepService.Visitor visitor) {
        this.controller = controller;
        this.grants = grants;
        this.config = config;
        this.seat = seat;
        this.outbox = outbox;
        this.visitor = visitor;
        name = seat.member.name();
        connection = outbox.connection();
    }

    void serve(Pipe pipe) {
        switch (pipe.receive(Messages.REQUEST, Messages.MAX_SMALL_BYTES)) {
            case Request.Call call -> calls.serve(pipe, call.method(), () -> sessionOf(call.speaker()));
            case Request.Configuration(var speaker, long stamp) ->
                config.serve(pipe, stamp, sessionOf(speaker).config());
            case Request.Follow follow -> follow(pipe, follow.address());
            case Request.Report _ -> takeReports(pipe);
            case Request.AwaitService _ -> pipe.answer(Messages.FLAG, awaitService());
            case Request.Renew _ -> pipe.answer(Messages.LEASE, renew());
            case Request.FindRoute(var speaker, var step, String node, var purpose) ->
                pipe.answer(
                        Messages.ROUTE,
                        grants.route(sessionOf(speaker), seat.member.fingerprint(), step, node, purpose));
            case Request.ToAgent request -> visitor.serve(pipe, request);
        }
    }

    /** On the event loop. */
    void beat(Bytes news) {
        seat.vitals = Messages.HEARTBEAT.decode(news.array()).vitals();
        seat.lastHeard = grants.clock().instant();
        for (String node : nodes()) if (!controller.heard(node)) outbox.wantInventory();
        outbox.wakeIfReconfigured();
    }

    Lease renew() {
        seat.leaseEnd = grants.clock().instant().plus(Certificates.LEASE);
        return seat.fellow != null
                ? grants.authority().controllersLease(connection.peerCertificate())
                : grants.authority().lease(name, connection.peerCertificate());
    }

    private List<String> nodes() {
        if (seat.fellow == null) return List.of(name);
        String home = seat.fellow.home();
        return home == null ? List.of() : controller.nodesIn(home);
    }

    /** A controller's machine may be late to learn that a node is no longer its own. */
    private boolean isStillHosted(NodeReport report) {
        return seat.fellow == null
                || controller
                        .homeOf(report.node())
                        .filter(home -> home.equals(seat.fellow.home()))
                        .isPresent();
    }

    private Cluster sessionOf(Request.Speaker speaker) {
        controller.checkLeading();
        if (seat.fellow != null) return controller.sessionOfFellow(speaker.user(), speaker.invocationId());
        return controller.sessionFrom(name, speaker.user(), speaker.invocationId());
    }

    private void follow(Pipe pipe, @Nullable Endpoint address) {
        if (followed.getAndSet(true)) throw new Malformed(name + " asked for its orders twice");
        if (address != null) {
            seat.address =
                    address.host().isEmpty() ? new Endpoint(connection.peer().host(), address.port()) : address;
        }
        outbox.sendUntilLost(pipe, seat, grants.epoch());
    }

    private void takeReports(Pipe pipe) {
        if (seat.member.role() != Member.Role.COMPUTE) throw new Malformed(name + " reported, and is a login node");
        while (true) {
            Reports batch = pipe.receive(Messages.REPORTS, Messages.MAX_LARGE_BYTES);
            if (batch.epoch() != grants.epoch()) throw new Malformed(name + " reported to another controller");
            if (seat.fellow == null) batch.reports().forEach(this::checkOwn);
            batch.reports().stream().filter(this::isStillHosted).forEach(this::pass);
            pipe.answer(Messages.FLAG, true);
        }
    }

    private void checkOwn(NodeReport report) {
        if (!report.node().equals(name)) throw new Malformed(name + " reported in the name of " + report.node());
        if (report instanceof NodeReport.Inventory inventory) inventory.ended().forEach(this::checkOwn);
    }

    private void pass(NodeReport report) {
        if (report instanceof NodeReport.Inventory) outbox.takeOrders();
        if (!outbox.takesOrders()) throw new Malformed(name + " reported before its inventory");
        NodeReport own = report instanceof NodeReport.Inventory inventory ? placed(inventory) : report;
        grants.roster().ifCurrent(seat, outbox, () -> controller.report(own));
    }

    /** A node's name and address are what the controller knows them to be. */
    private NodeReport placed(NodeReport.Inventory inventory) {
        NodeConfig hardware = inventory.hardware();
        Endpoint address = seat.address;
        if (address == null) throw new Malformed(name + " has not said where its steps can be reached");
        return hardware == null
                ? inventory
                : inventory.withHardware(hardware.withName(name).withAddress(address.host()));
    }

    private boolean awaitService() {
        try {
            boolean known = controller.awaitNodes(nodes(), SERVICE_PATIENCE);
            return known && outbox.takesOrders();
        } catch (InterruptedException stopping) {
            throw Backoff.interrupted();
        }
    }
}
