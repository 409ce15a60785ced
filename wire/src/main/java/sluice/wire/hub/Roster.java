package sluice.wire.hub;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import sluice.api.Nodes;
import sluice.api.Vitals;
import sluice.model.config.ClusterConfig;
import sluice.model.node.Member;
import sluice.model.node.NodeOrder;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.wire.link.Endpoint;
import sluice.wire.protocol.Hello;

/** The members as the controller has committed them, and the one connection of each. No method waits for a peer. */
public final class Roster {
    private final InstantSource clock;
    private final Consumer<Set<String>> onRevoked;
    private final Map<String, Seat> byName = new ConcurrentHashMap<>();
    private final Map<String, Seat> byKey = new ConcurrentHashMap<>();
    private final Set<Seat> fellows = ConcurrentHashMap.newKeySet();
    private final Map<String, Seat> byHome = new ConcurrentHashMap<>();
    private volatile Function<String, Optional<String>> homeOf = _ -> Optional.empty();
    private volatile List<Endpoint> controllers = List.of();
    private volatile Set<String> revoked = Set.of();
    private volatile Tailor tailor = new Tailor(ClusterConfig.DEFAULTS);

    public Roster(InstantSource clock, Consumer<Set<String>> onRevoked) {
        this.clock = clock;
        this.onRevoked = onRevoked;
    }

    /** A key that no longer counts is cut off at once, here and by every agent. */
    public synchronized void update(Member member) {
        Seat seat = byName.get(member.name());
        if (seat != null && !seat.member.fingerprint().equals(member.fingerprint())) {
            byKey.remove(seat.member.fingerprint(), seat);
            setRevoked(seat.member.fingerprint(), true);
            cutOff(seat);
            seat = null;
        }
        if (seat == null) seat = new Seat(member, clock.instant());
        seat.member = member;
        byName.put(member.name(), seat);
        byKey.put(member.fingerprint(), seat);
        setRevoked(member.fingerprint(), member.revoked());
        if (member.revoked()) cutOff(seat);
    }

    /** A change to a node's own line alone goes with its next heartbeat or order, so that a join wakes nobody. */
    public void configure(ClusterConfig config) {
        Tailor before = tailor;
        tailor = new Tailor(config);
        if (!tailor.sharesAllWith(before)) wakeAll();
    }

    /** Says how to find the home that runs a node which is no member. */
    public void findHomesBy(Function<String, Optional<String>> homeOf) {
        this.homeOf = homeOf;
    }

    public void announce(List<Endpoint> addresses) {
        if (addresses.equals(controllers)) return;
        controllers = List.copyOf(addresses);
        wakeAll();
    }

    /** Returns false if the node is no member. An order for one that is not connected is dropped. */
    public boolean post(NodeOrder order, Nodes.Blobs blobs) {
        Seat seat = wayTo(order.node()).orElse(null);
        Outbox outbox = seat == null ? null : seat.outbox;
        if (outbox != null) outbox.post(order, blobs);
        return seat != null;
    }

    /** Asks for an inventory. Returns false if the node is no member; a former one's name is then free. */
    public synchronized boolean recall(String node) {
        Seat seat = byName.get(node);
        if (seat == null || seat.member.revoked()) {
            byName.remove(node);
            return false;
        }
        Outbox outbox = seat.outbox;
        if (outbox != null) outbox.wantInventory();
        return true;
    }

    /** The controller is not told of these losses, since it is going too. */
    public synchronized void close() {
        byName.values().forEach(Roster::cutOff);
        fellows.forEach(Roster::cutOff);
    }

    public boolean has(String node) {
        return byName.containsKey(node);
    }

    public boolean isConnected(String member) {
        return seat(member).map(seat -> seat.outbox).isPresent();
    }

    public Optional<Vitals> vitals(String member) {
        return wayTo(member).map(seat -> seat.vitals);
    }

    public Optional<Instant> leaseEnd(String member) {
        return seat(member).map(seat -> seat.leaseEnd);
    }

    Optional<Seat> seat(String member) {
        return Optional.ofNullable(byName.get(member));
    }

    /** The seat of the member, or of the controller's machine that runs the node. */
    Optional<Seat> wayTo(String node) {
        return seat(node).or(() -> homeOf.apply(node).map(byHome::get));
    }

    /** Throws unless the key is a member's. */
    Seat seatOf(String fingerprint) {
        Seat seat = byKey.get(fingerprint);
        Instant revokedAt = seat == null ? null : seat.member.revokedAt();
        if (seat != null && revokedAt == null) return seat;
        throw new Refused(
                Code.ACCESS_DENIED,
                seat == null || revokedAt == null
                        ? "This machine is no longer a member of the cluster."
                        : "Node %s was revoked at %s."
                                .formatted(seat.member.name(), revokedAt.truncatedTo(ChronoUnit.SECONDS)),
                "To come back, it must join again with a new token.");
    }

    /** The new connection takes the place of any other, whose loss may not have been noticed yet. */
    synchronized Seat connect(String fingerprint, Outbox outbox, Consumer<String> onLoss) {
        Seat seat = seatOf(fingerprint);
        Outbox last = seat.outbox;
        seat.outbox = outbox;
        seat.lastHeard = clock.instant();
        if (last != null) last.connection().close();
        outbox.connection().onClose(() -> disconnect(seat, outbox, onLoss));
        return seat;
    }

    /** The same for a controller's machine. Of two for one home, the later has its spool. */
    synchronized Seat connect(Hello.Fellow fellow, String fingerprint, Outbox outbox, Runnable onLoss) {
        String home = fellow.home();
        Member.Role role = home == null ? Member.Role.LOGIN : Member.Role.COMPUTE;
        var seat = new Seat(
                new Member(outbox.connection().peer().toString(), role, true, fingerprint), clock.instant(), fellow);
        seat.outbox = outbox;
        fellows.add(seat);
        Seat last = home == null ? null : byHome.put(home, seat);
        if (last != null) cutOff(last);
        outbox.connection().onClose(() -> {
            fellows.remove(seat);
            if (home != null) byHome.remove(home, seat);
            disconnect(seat, outbox, _ -> onLoss.run());
        });
        return seat;
    }

    /** So that no report follows the news of its connection's loss, or the first report of the next. */
    synchronized void ifCurrent(Seat seat, Outbox outbox, Runnable action) {
        if (outbox.equals(seat.outbox)) action.run();
    }

    int size() {
        return byName.size();
    }

    Set<String> revoked() {
        return revoked;
    }

    List<Endpoint> controllers() {
        return controllers;
    }

    Tailor tailor() {
        return tailor;
    }

    private synchronized void disconnect(Seat seat, Outbox outbox, Consumer<String> onLoss) {
        if (!outbox.equals(seat.outbox)) return;
        seat.outbox = null;
        onLoss.accept(seat.member.name());
    }

    private static void cutOff(Seat seat) {
        Outbox outbox = seat.outbox;
        seat.outbox = null;
        if (outbox != null) outbox.connection().close();
    }

    private void setRevoked(String fingerprint, boolean isRevoked) {
        if (revoked.contains(fingerprint) == isRevoked) return;
        var keys = new HashSet<>(revoked);
        if (isRevoked) keys.add(fingerprint);
        else keys.remove(fingerprint);
        revoked = Set.copyOf(keys);
        onRevoked.accept(revoked);
        wakeAll();
    }

    private void wakeAll() {
        Stream.concat(byName.values().stream(), fellows.stream()).forEach(seat -> {
            Outbox outbox = seat.outbox;
            if (outbox != null) outbox.wake();
        });
    }
}
