package sluice.wire.steps;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import sluice.api.ClusterStopping;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.StepOutput;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.MpiChannel;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.step.StepKey;
import sluice.wire.link.Backoff;
import sluice.wire.link.Connection;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Output;
import sluice.wire.protocol.Request;
import sluice.wire.protocol.ToStep;
import sluice.wire.trust.Identity;
import sluice.wire.trust.Keys;

/** Serves this machine's steps to those who show a grant. It sends an end only when the agent gives one for a known step. */
public final class StepService {
    private static final int BATCH_BYTES = 128 << 10;
    private static final int BATCH_PIECES = 2048;

    /** A launch and a request for its output set out together, so the request may come a moment early. */
    private static final int LOOKS_FOR_A_LAUNCH = 7;

    private final StepAccess agent;
    private final BiPredicate<StepKey, String> knows;
    private final Identity identity;
    private final LongSupplier epoch;
    private final InstantSource clock;
    private final Map<Seat, Occupant> seats = new ConcurrentHashMap<>();

    /** A step has one owner and one coordinator on each node. */
    private record Seat(StepKey step, String node, Grant.Purpose purpose) {}

    private record Occupant(Pipe pipe, CompletableFuture<Boolean> left) {}

    public StepService(
            StepAccess agent,
            BiPredicate<StepKey, String> knows,
            Identity identity,
            LongSupplier epoch,
            InstantSource clock) {
        this.agent = agent;
        this.knows = knows;
        this.identity = identity;
        this.epoch = epoch;
        this.clock = clock;
    }

    public Visitor visitor(Connection connection) {
        return new Visitor(Keys.fingerprint(connection.peerCertificate()));
    }

    /** The machine at the other end of one connection. */
    public final class Visitor {
        private final String fingerprint;
        private final Map<Long, Consumer<Pipe>> hands = new ConcurrentHashMap<>();

        private Visitor(String fingerprint) {
            this.fingerprint = fingerprint;
        }

        public void serve(Pipe pipe, Request request) {
            switch (request) {
                case Request.Reach reach -> reach(pipe, reach);
                case Request.Hand(long main) ->
                    hands.getOrDefault(main, Pipe::close).accept(pipe);
                default -> throw denied("Only the controller answers that.", "");
            }
        }

        private void reach(Pipe pipe, Request.Reach request) {
            Grant grant = check(request.grant());
            if (grant.epoch() < epoch.getAsLong() || !awaitLaunch(grant.step(), request.node())) {
                pipe.answer(Messages.FLAG, false);
                return;
            }
            var seat = new Seat(grant.step(), request.node(), grant.purpose());
            switch (grant.purpose()) {
                case OWN -> occupy(seat, pipe, () -> relay(pipe, seat, StepAccess.Role.OWNER, request.fromOffset()));
                case WATCH -> relay(pipe, seat, StepAccess.Role.GUEST, request.fromOffset());
                case COORDINATE -> occupy(seat, pipe, () -> coordinate(pipe, seat));
                case SAMPLE -> {
                    pipe.answer(Messages.FLAG, true);
                    pipe.answer(Messages.READING, agent.sample(seat.step(), seat.node()));
                }
            }
        }

        private Grant check(Grant.Signed signed) {
            Grant grant = signed.grant();
            if (!grant.asker().equals(fingerprint)
                    || !identity.isSignedByAuthority(
                            grant.signedContent(), signed.signature().array())) {
                throw denied("The controller gave this machine no such grant for step " + grant.step() + ".", "");
            }
            if (clock.instant().isAfter(grant.expires())) {
                throw denied(
                        "The grant for step %s ended at %s, and the node's clock says %s."
                                .formatted(grant.step(), grant.expires(), clock.instant()),
                        "Check that the clocks of the controller and the node agree.");
            }
            return grant;
        }

        private void relay(Pipe pipe, Seat seat, StepAccess.Role role, long fromOffset) {
            try (StepChannel channel = agent.attach(seat.step(), seat.node(), role, fromOffset);
                    pipe) {
                open(pipe, () -> sendOutput(channel, pipe), hand -> {
                    ToStep.Input input = hand.receive(Messages.INPUT, Messages.MAX_LARGE_BYTES);
                    channel.input(input.offset(), input.bytes());
                });
                while (true) {
                    switch (pipe.receive(Messages.TO_STEP, Messages.MAX_SMALL_BYTES)) {
                        case ToStep.Acknowledge(long offset) -> channel.acknowledge(offset);
                        case ToStep.Resize(var size) -> channel.resize(size);
                    }
                }
            }
        }

        private void coordinate(Pipe pipe, Seat seat) {
            try (MpiChannel channel = agent.coordinate(seat.step(), seat.node());
                    pipe) {
                BooleanSupplier sendNext = () -> {
                    FromNode message = channel.read();
                    pipe.send(Messages.FROM_NODE, message);
                    return !(message instanceof FromNode.End);
                };
                open(pipe, sendNext, hand -> channel.send(hand.receive(Messages.TO_NODE, Messages.MAX_PMI_BYTES)));
                pipe.receive(Messages.FLAG, 0); // Nothing comes this way but the pipe's end.
            }
        }

        /**
         * A closed channel reads as ended and swallows what it is handed. The pipe is always closed first, so neither can
         * be passed on as the truth.
         */
        private void open(Pipe pipe, BooleanSupplier sendNext, Consumer<Pipe> take) {
            hands.put(pipe.number(), hand -> {
                take.accept(hand);
                if (!pipe.hasEnded()) hand.answer(Messages.FLAG, true);
            });
            pipe.onEnd(() -> hands.remove(pipe.number()));
            pipe.answer(Messages.FLAG, true);
            Thread.ofVirtual().name("step").start(() -> {
                boolean more = true;
                try {
                    while (more) more = sendNext.getAsBoolean();
                } catch (LinkLost | ClusterStopping _) {
                    // The other side will come again.
                } finally {
                    if (more) pipe.close();
                }
            });
        }
    }

    /** The last occupant may be the same command, on a connection whose loss has not yet been noticed here. */
    private void occupy(Seat seat, Pipe pipe, Runnable work) {
        var occupant = new Occupant(pipe, new CompletableFuture<>());
        try {
            Occupant last = seats.put(seat, occupant);
            if (last != null) {
                last.pipe().close();
                last.left().join();
            }
            if (!pipe.hasEnded()) work.run();
        } finally {
            seats.remove(seat, occupant);
            occupant.left().complete(true);
        }
    }

    private boolean awaitLaunch(StepKey step, String node) {
        var backoff = new Backoff(Duration.ofMillis(1), Duration.ofMillis(50));
        for (int look = 1; look < LOOKS_FOR_A_LAUNCH && !knows.test(step, node); look++) backoff.pause();
        return knows.test(step, node);
    }

    private static boolean sendOutput(StepChannel channel, Pipe pipe) {
        List<StepOutput> pieces = new ArrayList<>();
        int bytes = 0;
        boolean more;
        do {
            StepOutput piece = channel.read();
            pieces.add(piece);
            more = !(piece instanceof StepOutput.End);
            if (piece instanceof StepOutput.Data data) bytes += data.bytes().length();
        } while (more && bytes < BATCH_BYTES && pieces.size() < BATCH_PIECES && channel.ready());
        pipe.send(Messages.OUTPUT, new Output(pieces));
        return more;
    }

    private static Refused denied(String cause, String remedy) {
        return new Refused(Code.ACCESS_DENIED, cause, remedy);
    }
}
