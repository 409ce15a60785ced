package sluice.app.daemon;

import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import sluice.api.Cluster;
import sluice.controller.Controller;
import sluice.model.user.User;

/** This machine's part of the cluster, in whichever role. */
public interface Station extends AutoCloseable {
    /**
     * The cluster for one run of a command. Throws {@code Refused} if it does not serve the user.
     *
     * @param resumable whether the command could by now carry on in a later run
     */
    Cluster seenBy(User user, String invocationId, BooleanSupplier resumable);

    /** The controller, if it runs in this daemon and leads. */
    default Optional<Controller> controller() {
        return Optional.empty();
    }

    /** Never waits for another machine. */
    DaemonFacts.State state();

    @Override
    void close() throws IOException;
}
