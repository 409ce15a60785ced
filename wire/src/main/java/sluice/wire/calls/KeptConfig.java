package sluice.wire.calls;

import java.util.concurrent.ThreadLocalRandom;
import sluice.model.config.ClusterConfig;
import sluice.wire.link.Connection;
import sluice.wire.link.Pipe;
import sluice.wire.protocol.Messages;
import sluice.wire.protocol.Request;
import sluice.wire.protocol.StampedConfig;

/**
 * The last configuration that crossed, on either side. Nearly every command asks for it and it lists every node, so it is
 * sent only when it is not the one that the member has.
 */
public final class KeptConfig {
    private volatile Kept kept = Kept.stamping(ClusterConfig.DEFAULTS);

    private record Kept(long stamp, ClusterConfig config) {
        /** By chance, so that no two controllers give the same. */
        static Kept stamping(ClusterConfig config) {
            return new Kept(ThreadLocalRandom.current().nextLong(), config);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A configuration that has not changed is the same object.
    public void serve(Pipe pipe, long stampThere, ClusterConfig current) {
        Kept last = kept;
        if (last.config() != current) {
            last = Kept.stamping(current);
            kept = last;
        }
        pipe.answer(Messages.CONFIG, new StampedConfig(last.stamp(), last.stamp() == stampThere ? null : current));
    }

    ClusterConfig fetch(Connection connection, Request.Speaker speaker) {
        Kept last = kept;
        try (Pipe pipe = connection.open()) {
            pipe.send(Messages.REQUEST, new Request.Configuration(speaker, last.stamp()));
            StampedConfig answer = pipe.awaitAnswer(Messages.CONFIG, Messages.MAX_RESULT_BYTES);
            if (answer.config() == null) return last.config();
            kept = new Kept(answer.stamp(), answer.config());
            return answer.config();
        }
    }
}
