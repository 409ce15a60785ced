package sluice.wire.steps;

import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.api.StepAccess;
import sluice.api.StepChannel;
import sluice.api.mpi.MpiChannel;
import sluice.model.step.Reading;
import sluice.model.step.StepKey;
import sluice.wire.link.LinkLost;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Grant;
import sluice.wire.protocol.Messages;

/** Reaches steps by way of their agents' ports. A channel connects when it is first used, so opening one never waits. */
public final class RemoteSteps implements StepAccess {
    private final Router router;
    private final Peers peers;
    private final InstantSource clock;
    private final Map<Place, Tether> coordinators = new ConcurrentHashMap<>();

    private record Place(StepKey step, String node) {}

    public RemoteSteps(Router router, Peers peers, InstantSource clock) {
        this.router = router;
        this.peers = peers;
        this.clock = clock;
    }

    @Override
    public StepChannel attach(StepKey step, String node, Role role, long fromOffset) {
        Grant.Purpose purpose = role == Role.OWNER ? Grant.Purpose.OWN : Grant.Purpose.WATCH;
        // A node forgets a step once its output is acknowledged. The coordinator must be there first, or miss an abort.
        Runnable awaitCoordinator = () -> {
            Tether coordinator = coordinators.get(new Place(step, node));
            if (coordinator != null && role == Role.OWNER) coordinator.pipe(() -> true);
        };
        return new RemoteStepChannel(approach(step, node, purpose), role, fromOffset, awaitCoordinator);
    }

    @Override
    public MpiChannel coordinate(StepKey step, String node) {
        Approach approach = approach(step, node, Grant.Purpose.COORDINATE);
        var place = new Place(step, node);
        var tether = new Tether(() -> approach.attempt(0));
        coordinators.put(place, tether);
        return new RemoteMpiChannel(tether, () -> coordinators.remove(place, tether));
    }

    /** A node that cannot be reached counts as having used nothing. */
    @Override
    public Reading sample(StepKey step, String node) {
        try (Pipe pipe = approach(step, node, Grant.Purpose.SAMPLE).attempt(0)) {
            return pipe == null ? Reading.NONE : pipe.awaitAnswer(Messages.READING, Messages.MAX_LARGE_BYTES);
        } catch (LinkLost _) {
            return Reading.NONE;
        }
    }

    private Approach approach(StepKey step, String node, Grant.Purpose purpose) {
        return new Approach(router, peers, clock, step, node, purpose);
    }
}
