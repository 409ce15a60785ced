package sluice.messaging.link;

import org.jspecify.annotations.Nullable;
import sluice.messaging.transport.Chain;
import sluice.messaging.transport.Operation;

/** Finds large messages under way. Both ends mostly work in the same order, so it is mostly the first. */
final class Tickets {
    private Tickets() {}

    /** Null is no fault of the peer's: its frame may have crossed our cancel. */
    static @Nullable Operation find(Chain<Operation> operations, long ticket) {
        Operation operation = operations.first();
        while (operation != null && operation.ticket != ticket) operation = operation.next();
        return operation;
    }
}
