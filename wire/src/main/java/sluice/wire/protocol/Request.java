package sluice.wire.protocol;

import org.jspecify.annotations.Nullable;
import sluice.api.StepAccess;
import sluice.model.step.StepKey;
import sluice.model.user.User;
import sluice.wire.link.Endpoint;

/** The first message on each further pipe. Nothing in it says which machine asks: the connection does. */
public sealed interface Request {
    /** A method of the cluster, by its number. The arguments are the next message. */
    record Call(Speaker speaker, int method) implements Request {}

    /** Answered with a {@link StampedConfig}. */
    record Configuration(Speaker speaker, long stamp) implements Request {}

    /**
     * Answered with {@link Parcel}s for as long as the connection lasts.
     *
     * @param address where a compute node's agent listens; its host is empty for "as the controller sees it"
     */
    record Follow(@Nullable Endpoint address) implements Request {}

    /** {@link Reports} follow, each answered with a flag. */
    record Report() implements Request {}

    /** Answered with whether the node's inventory has been committed, once it is or after a while. */
    record AwaitService() implements Request {}

    /** Answered with a lease. */
    record Renew() implements Request {}

    /** Answered with a {@link Route}. */
    record FindRoute(Speaker speaker, StepKey step, String node, Grant.Purpose purpose) implements Request {}

    /** What an agent serves. */
    sealed interface ToAgent extends Request {}

    /**
     * Does what the grant is for. It is answered with whether the agent knows the step, and then with a sample, or with
     * {@link Output} or PMI's messages until their end.
     *
     * @param fromOffset see {@link StepAccess#attach}
     */
    record Reach(Grant.Signed grant, String node, long fromOffset) implements ToAgent {}

    /**
     * The next message is for the channel that a {@link Reach} opened on that pipe, and is answered when it is safe there.
     * It has a pipe of its own because the answer must not wait behind output.
     */
    record Hand(long pipe) implements ToAgent {}

    /** Whom a node says that it speaks for. The controller decides whether it may. */
    record Speaker(User user, String invocationId) {}
}
