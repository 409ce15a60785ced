package sluice.wire.protocol;

import java.time.Duration;
import java.time.Instant;
import sluice.model.step.StepKey;
import sluice.model.text.Bytes;
import sluice.wire.codec.Form;

/**
 * The controller's word to an agent that one machine may reach one step.
 *
 * @param asker the fingerprint of that machine's key, so that the grant is of no use to another
 * @param expires only for opening a channel, which then stays open
 */
public record Grant(StepKey step, Grant.Purpose purpose, String asker, long epoch, Instant expires) {
    public static final Duration LIFETIME = Duration.ofMinutes(10);

    private static final Form<Labelled> LABELLED = Form.of(Labelled.class);

    public enum Purpose {
        OWN,
        WATCH,
        COORDINATE,
        SAMPLE
    }

    public record Signed(Grant grant, Bytes signature) {}

    /** The label keeps it apart from everything else that the authority signs. */
    private record Labelled(String label, Grant grant) {}

    public byte[] signedContent() {
        return LABELLED.encode(new Labelled("Sluice grant", this));
    }
}
