package sluice.messaging;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.messaging.transport.Chain;
import sluice.messaging.transport.Operation;
import sluice.messaging.transport.Transport;

/** An endpoint's operations, from the pool to the completion queue and back. Every end is counted here, so none is missed. */
final class Ledger implements Operation.Owner {
    /** The figures of one direction. */
    static final class Account {
        long successes;
        long errors;
        volatile long reportedErrors;
        private int held;
    }

    final Account sends = new Account();
    final Account receives = new Account();

    /** Those that hold a claimed message, and have no buffer yet. */
    private final Map<Long, Operation> claims = new HashMap<>();

    private final int depth;
    private final List<Operation> all = new ArrayList<>();
    private final Chain<Operation> free = new Chain<>();
    private final Chain<Operation> unread = new Chain<>();
    private long posted;

    Ledger(int depth) {
        this.depth = depth;
    }

    /** An operation that will report to the queue, or null if there are too many. */
    @Nullable
    Operation take(boolean sending, long context) {
        return account(sending).held < depth ? fromPool(sending, context, false) : null;
    }

    /** An operation whose taker watches and releases it. The depth does not apply, for threads bound their number. */
    Operation takeWatched(boolean sending) {
        if (account(sending).held == Transport.MAX_OPERATIONS) {
            throw new IllegalStateException("too many threads are waiting in one endpoint");
        }
        return fromPool(sending, 0, true);
    }

    void release(Operation operation) {
        account(operation.sending).held--;
        operation.retire();
        free.addFirst(operation);
    }

    @Override
    public void completed(Operation operation) {
        Account account = account(operation.sending);
        boolean succeeded = operation.status() == Status.OK;
        if (succeeded) account.successes++;
        else account.errors++;
        if (operation.watched) return;
        if (succeeded && operation.context == Endpoint.SILENT) release(operation);
        else unread.add(operation);
    }

    boolean read(Completion into) {
        Operation operation = unread.poll();
        if (operation == null) return false;
        into.describe(operation);
        release(operation);
        return true;
    }

    /** The earliest with that context that can still be cancelled. */
    @Nullable
    Operation cancellable(long context) {
        Operation earliest = null;
        for (int slot = 0; slot < all.size(); slot++) {
            Operation operation = all.get(slot);
            if (operation.context != context || operation.watched || !operation.isCancellable()) continue;
            if (earliest == null || operation.serial < earliest.serial) earliest = operation;
        }
        return earliest;
    }

    void checkUnclaimed(long context) {
        if (claims.containsKey(context)) {
            throw new IllegalArgumentException(
                    "context %d already holds a message: receive or discard it".formatted(context));
        }
    }

    void keepClaim(Operation operation) {
        claims.put(operation.context, operation);
    }

    Operation takeClaim(long context) {
        Operation operation = claims.remove(context);
        if (operation == null) throw new IllegalArgumentException("no message is claimed with context " + context);
        return operation;
    }

    private Operation fromPool(boolean sending, long context, boolean watched) {
        Operation operation = free.poll();
        if (operation == null) {
            operation = new Operation(this, all.size());
            all.add(operation);
        }
        account(sending).held++;
        operation.sending = sending;
        operation.context = context;
        operation.watched = watched;
        operation.serial = ++posted;
        return operation;
    }

    private Account account(boolean sending) {
        return sending ? sends : receives;
    }
}
