package sluice.wire.link;

import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import sluice.api.ClusterStopping;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refusal;
import sluice.model.refusal.Refused;
import sluice.wire.codec.Malformed;

/** What becomes of each way in which the service of a pipe can end. */
final class Serving {
    private static final System.Logger LOG = System.getLogger(Serving.class.getName());

    private Serving() {}

    static void run(Pipe pipe, Consumer<Pipe> service, Complaints complaints) {
        try (pipe) {
            try {
                service.accept(pipe);
            } catch (Refused refused) {
                if (!pipe.connection().isAdmitted()) {
                    complaints.about(
                            pipe.connection().peer(),
                            "refused: " + refused.refusal().cause());
                }
                pipe.refuse(refused.refusal());
            } catch (Malformed malformed) {
                pipe.connection().drop(String.valueOf(malformed.getMessage()));
            } catch (LinkLost | ClusterStopping over) {
                throw over;
            } catch (RuntimeException bug) {
                if (!pipe.connection().isAdmitted()) {
                    pipe.connection().drop(bug.toString());
                    return;
                }
                // Hanging up without a word would have the peer ask again and again.
                LOG.log(Level.ERROR, "A request from " + pipe.connection().peer() + " failed", bug);
                pipe.refuse(new Refusal(
                        Code.UNSUPPORTED,
                        "This is a bug in Sluice (" + bug + ").",
                        "The log of the machine that was asked has the details."));
            }
        } catch (LinkLost | ClusterStopping over) {
            LOG.log(Level.DEBUG, "A request was cut short", over); // The peer asks again if it still cares.
        }
    }
}
