package sluice.app.daemon;

import java.io.Console;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Instant;
import java.util.Optional;
import sluice.api.RequestIds;
import sluice.controller.Controller;
import sluice.model.command.Command;
import sluice.model.refusal.Refused;

/** SIGHUP, by which administrators' scripts tell a daemon to read its files again. The JVM would exit on it. */
final class Hangup {
    private static final System.Logger LOG = System.getLogger(Hangup.class.getName());

    private Hangup() {}

    /** A daemon on a terminal still ends with that terminal. */
    static void reconfigures(Station station) {
        if (Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()) return;
        handle(() -> station.controller()
                .ifPresentOrElse(
                        Hangup::reconfigure,
                        () -> LOG.log(
                                Level.INFO, "SIGHUP changes nothing here: the controller reads the configuration.")));
    }

    private static void reconfigure(Controller controller) {
        String invocation = RequestIds.fresh(Instant.now());
        try {
            controller.session(LocalCluster.DAEMON, invocation).execute("hangup", Command.Reconfigure.FROM_FILES);
        } catch (Refused refused) {
            LOG.log(Level.ERROR, "On SIGHUP: " + refused.refusal().explanation());
        }
    }

    /** Each signal runs {@code action} on a new thread. */
    private static void handle(Runnable action) {
        try {
            // By reflection, since naming these classes is a compiler warning that cannot be suppressed.
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            LOG.log(Level.WARNING, "This JVM cannot catch SIGHUP, which will stop the daemon", e);
        }
    }
}
