package sluice.fabric.mad;

import java.util.concurrent.CompletableFuture;

/** A request on its way to an answer. Its counts belong to {@link Transactions}. */
final class Transaction {
    final Packet request;
    final CompletableFuture<Mad> answer = new CompletableFuture<>();
    int number;
    int attempts;
    int timeouts;
    long sentNanos;

    /** False while it waits to be repeated. */
    boolean awaited;

    Transaction(Packet request) {
        this.request = request;
    }

    boolean isAbout(Mad other) {
        return other.managementClass() == request.mad().managementClass()
                && other.attribute() == request.mad().attribute();
    }

    /** Whether a response with its transaction id is whole, and about what was asked. */
    boolean isAnsweredBy(Mad response) {
        Mad asked = request.mad();
        boolean wholeAndAlike = response.baseVersion() == Mad.BASE_VERSION && isAbout(response);
        if (asked.managementClass() == Mad.CLASS_ADMINISTRATION) return wholeAndAlike;
        // A port may clear the modifier's first bit, which only announces what the sender understands.
        return wholeAndAlike
                && response.bytes().length >= Mad.BYTES
                && response.method() == Mad.GET_RESPONSE
                && response.modifier() << 1 == asked.modifier() << 1;
    }
}
