package sluice.fabric.manage;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.Rate;
import sluice.fabric.routing.Engine;
import sluice.fabric.routing.ForwardingTables;
import sluice.fabric.routing.Unroutable;

/**
 * Has the engine route a fabric, on a thread of its own so that ports can be set up meanwhile. A fabric whose cables, rates and LIDs are
 * as before keeps its tables. For the manager's thread.
 */
final class Router {
    private static final System.Logger LOG = System.getLogger(Router.class.getName());

    /** All that the routes depend on, of one port. */
    private record Input(Guid device, int port, Port.@Nullable End peer, Rate rate, int lid) {}

    private final Engine engine;
    private ForwardingTables tables = ForwardingTables.NONE;
    private List<Input> inputs = List.of();
    private Future<ForwardingTables> result = CompletableFuture.completedFuture(tables);

    Router(Engine engine) {
        this.engine = engine;
    }

    void start(Fabric fabric, Map<Port.End, Integer> lids) {
        var current = new ArrayList<Input>();
        for (Device device : fabric.devices()) {
            for (Port port : device.ports()) {
                current.add(new Input(
                        device.guid(),
                        port.number(),
                        port.peer(),
                        port.status().rate(),
                        lids.getOrDefault(port.end(), 0)));
            }
        }
        if (current.equals(inputs)) return;
        inputs = current;
        ForwardingTables previous = tables;
        var routing = new FutureTask<>(() -> engine.route(withLids(fabric, lids), previous));
        Thread.ofPlatform().daemon().name("routing").start(routing);
        result = routing;
    }

    /** Whether {@link #tables} are now those of the fabric last started on. If not, the pass is told why. */
    boolean await(Pass pass) throws InterruptedException {
        try {
            tables = result.get();
            return true;
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            LOG.log(Level.DEBUG, "The engine failed.", cause);
            pass.fault("The fabric has no new routes. "
                    + (cause instanceof Unroutable ? cause.getMessage() : "The engine failed: " + cause));
            return false;
        }
    }

    ForwardingTables tables() {
        return tables;
    }

    private static Fabric withLids(Fabric fabric, Map<Port.End, Integer> lids) {
        FabricBuilder builder = fabric.toBuilder();
        for (Device device : fabric.devices()) {
            for (Port port : device.ports()) {
                builder.status(
                        device.index(), port.number(), port.status().withLid(lids.getOrDefault(port.end(), 0), 0));
            }
        }
        return builder.build();
    }
}
