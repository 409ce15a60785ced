package sluice.app.failover;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import sluice.api.ClusterStopping;
import sluice.app.daemon.Configuration;
import sluice.app.daemon.Port;
import sluice.app.home.Home;
import sluice.app.machine.SystemUsers;
import sluice.controller.Callers;
import sluice.controller.Controller;
import sluice.model.config.ClusterConfig;
import sluice.model.config.SlurmConf;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.store.StoreException;
import sluice.store.postgres.PostgresStore;
import sluice.wire.Hub;
import sluice.wire.link.Endpoint;

/** The controller for one epoch of the lease. It loads on a thread of its own, so that the lease is renewed meanwhile. */
final class Term implements AutoCloseable {
    private static final Duration NODES_PATIENCE = Duration.ofSeconds(10);
    private static final System.Logger LOG = System.getLogger(Term.class.getName());

    private final Setting setting;
    private final long epoch;
    private final Tenure tenure;
    private final PostgresStore store;
    private final Hub hub;
    private final CompletableFuture<Controller> serving = new CompletableFuture<>();
    private volatile @Nullable Controller controller;
    private volatile @Nullable StoredConfiguration stored;
    private volatile @Nullable Configuration inForce;

    Term(Setting setting, long epoch, Tenure tenure) {
        this.setting = setting;
        this.epoch = epoch;
        this.tenure = tenure;
        // Callers then ask again, as they do when a controller stops.
        store = new PostgresStore(setting.server(), epoch, _ -> new ClusterStopping());
        hub = new Hub(setting.port(), new NoAgent());
    }

    /**
     * Returns at once.
     *
     * @param coldStart no other controller is running, so this one's own configuration may take effect
     * @param freePort is run when the hub is about to listen
     */
    void begin(boolean coldStart, Runnable freePort) {
        Thread.ofPlatform().daemon().name("takeover").start(() -> {
            try {
                serving.complete(serve(coldStart, freePort));
                LOG.log(Level.INFO, "This controller leads, in epoch " + epoch + ".");
            } catch (RuntimeException | Error failure) {
                serving.completeExceptionally(failure);
            }
        });
    }

    /** The lease was taken or renewed by a request that was sent at this moment. */
    void confirm(long askedNanos, List<Endpoint> controllers) {
        tenure.renewed(askedNanos);
        hub.announce(controllers);
    }

    long epoch() {
        return epoch;
    }

    boolean isLost() {
        return store.isLost();
    }

    /** Why it could not begin. */
    Optional<Throwable> failure() {
        return serving.isCompletedExceptionally() ? Optional.of(serving.exceptionNow()) : Optional.empty();
    }

    /** Empty until it serves. */
    Optional<Controller> controller() {
        return Optional.ofNullable(serving.isCompletedExceptionally() ? null : serving.getNow(null));
    }

    Configuration configuration() {
        return Objects.requireNonNull(inForce, "it does not serve yet");
    }

    /** Until the nodes whose spool is in this home can take jobs, if it serves. */
    void awaitOwnNodes() {
        try {
            Controller leader = controller().orElse(null);
            if (leader != null) leader.awaitNodes(leader.nodesIn(setting.homeId()), NODES_PATIENCE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** A batch that is under way may or may not commit, and its callers find out from the next leader. */
    void abandon() {
        store.abandon();
        close();
    }

    /** Finishes the batch that is under way. */
    @Override
    public void close() {
        tenure.end();
        serving.handle((_, _) -> true).join();
        Controller loaded = controller;
        try (store;
                loaded) {
            hub.close();
        }
    }

    private Controller serve(boolean coldStart, Runnable freePort) {
        StoredConfiguration found =
                store.note(StoredConfiguration.NOTE, StoredConfiguration.class).orElse(null);
        boolean useOwn =
                found == null || (coldStart && (setting.chosen() || found.home().equals(setting.homeId())));
        ClusterConfig config = adopt(
                        found == null || useOwn
                                ? readAndStore(setting.own().current().file())
                                : found)
                .cluster();
        var loaded = new Controller(config, store.journal(), store.history(), hub, new SystemUsers());
        controller = loaded;
        Home home = setting.home();
        loaded.reconfigureFrom(this::reread, setting.own().hosted());
        loaded.giveHooks(home.hookVariables());
        Callers callers =
                loaded.callers(setting.terms().ownerUid(), setting.terms().shared());
        loaded.start();
        freePort.run();
        hub.serve(new Port.Side(loaded, callers, tenure::seemsToHold, tenure::awaitRenewal), (_, _) -> false);
        return loaded;
    }

    /** This home's own file; else the one in force, if this machine has it too. Only its own machine can be detected anew. */
    private SlurmConf.Loaded reread() {
        StoredConfiguration last = Objects.requireNonNull(stored);
        Optional<Path> file =
                setting.own().current().file().or(() -> configuration().file());
        try {
            Configuration read =
                    adopt(file.isPresent() || last.home().equals(setting.homeId()) ? readAndStore(file) : last);
            LOG.log(Level.INFO, "Reconfiguring: " + read.summary());
            return new SlurmConf.Loaded(read.cluster(), read.warnings());
        } catch (StoreException failure) {
            throw new Refused(Code.STORE_FAILED, String.valueOf(failure.getMessage()), "Try again.");
        }
    }

    private StoredConfiguration readAndStore(Optional<Path> file) {
        var read = StoredConfiguration.of(setting.homeId(), file, setting.role());
        store.saveNote(StoredConfiguration.NOTE, read);
        return read;
    }

    private Configuration adopt(StoredConfiguration next) {
        Configuration loaded = next.load();
        stored = next;
        inForce = loaded;
        return loaded;
    }
}
