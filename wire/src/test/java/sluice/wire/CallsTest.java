package sluice.wire;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.wire.Checks.assertRefused;
import static sluice.wire.Checks.await;
import static sluice.wire.Checks.meanwhile;
import static sluice.wire.Checks.next;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.api.Cluster;
import sluice.api.ClusterStopping;
import sluice.api.JobRecord;
import sluice.model.blob.Blob;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.config.ClusterConfig;
import sluice.model.job.JobId;
import sluice.model.job.JobRef;
import sluice.model.query.HistoryFilter;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.model.user.User;
import sluice.wire.codec.Form;
import sluice.wire.link.Limits;
import sluice.wire.protocol.Messages;

class CallsTest extends OnASite {
    private static final JobId JOB = new JobId(7);
    private static final JobRecord RECORD = new Samples(2).of(JobRecord.class);
    private static final Command<Reply.Done> CHANGE = new Command.DeletePartition("old");

    @Test
    void everyPlainMethodCarriesItsArgumentsAndResultInTheNameOfItsMachine() throws ReflectiveOperationException {
        Cluster cluster = session(site.login("l1"));
        Set<String> testedApart = Set.of("users", "attach", "coordinate", "sample", "history", "config");
        var samples = new Samples(3);
        for (Method method : Cluster.class.getMethods()) {
            if (testedApart.contains(method.getName()) || method.getReturnType() == Cluster.Registration.class)
                continue;
            boolean returns = method.getReturnType() != void.class;
            Object result = returns ? samples.of(method.getAnnotatedReturnType()) : null;
            var types = method.getAnnotatedParameterTypes();
            Object[] arguments = Arrays.stream(types).map(samples::of).toArray();
            var calls = new LinkedBlockingQueue<Site.Call>();
            site.methods.put(method.getName(), call -> calls.add(call) ? result : null);
            assertEquals(result, method.invoke(cluster, arguments), method.getName());
            assertEquals(new Site.Call("l1", Site.ADA, "id", Arrays.asList(arguments)), next(calls));
        }
    }

    @Test
    void refusalsFaultsAndOversizedRequestsAreAnsweredAndTheLinkCarriesOn() {
        Cluster cluster = session(site.login("l1"));
        site.methods.put("script", _ -> {
            throw new Refused(Code.BATCH_ONLY, "No script.", "Use sbatch.");
        });
        assertRefused(Code.BATCH_ONLY, "No script. Use sbatch.", () -> cluster.script(JOB));
        site.methods.put("queue", _ -> null);
        assertRefused(Code.UNSUPPORTED, "This is a bug in Sluice", cluster::queue);
        var huge = new Blob(new Bytes(new byte[Messages.MAX_LARGE_BYTES]));
        assertRefused(
                Code.OVER_LIMIT,
                "over its limit",
                () -> cluster.execute("big", new Command.Submit(List.of(), huge, null, false)));
        assertEquals(ClusterConfig.DEFAULTS, cluster.config());
        assertEquals(List.of(), List.copyOf(site.losses));
    }

    @Test
    void oneUsersCallsAndWatchesLeaveRoomOnTheConnectionForAnothers() {
        Limits usual = Limits.USUAL;
        site.tuning = site.tuning.withLimits(
                new Limits(usual.strangers(), usual.strangerBytes(), usual.strangerTime(), 300, usual.silence()));
        Uplink uplink = site.login("l1");
        Cluster ada = session(uplink);
        Cluster bob = uplink.session(new User(1001, "bob", 1001, "bob"), "other", () -> false);
        site.methods.put("attend", _ -> (Cluster.Registration) () -> {});
        var held = new ArrayList<Cluster.Registration>();
        assertRefused(Code.OVER_LIMIT, "your share", () -> {
            while (true) held.add(ada.attend(JobRef.of(JOB)));
        });
        bob.attend(JobRef.of(JOB)).close();
        held.forEach(Cluster.Registration::close);
        ada.attend(JobRef.of(JOB)).close();

        var slowCommit = new CompletableFuture<Reply>();
        site.methods.put("execute", _ -> slowCommit.join());
        site.methods.put("queue", _ -> List.of());
        List<Thread> flood = Stream.generate(() -> Thread.startVirtualThread(() -> ada.execute("key", CHANGE)))
                .limit(300)
                .toList();
        try {
            while (flood.stream().anyMatch(caller -> caller.getState() == Thread.State.RUNNABLE))
                LockSupport.parkNanos(100_000);
            assertEquals(List.of(), assertTimeoutPreemptively(Duration.ofMinutes(1), bob::queue));
        } finally {
            slowCommit.complete(new Reply.Done());
        }
        for (Thread caller : flood) assertDoesNotThrow(() -> caller.join());
    }

    @Test
    void theConfigurationCrossesOnlyWhenItHasChanged() {
        Uplink uplink = site.login("l1");
        assertSame(session(uplink).config(), session(uplink).config());
        site.methods.put("config", _ -> ClusterConfig.DEFAULTS.withName("renamed"));
        assertEquals("renamed", session(uplink).config().name());
    }

    @Test
    void aChangeWhoseReplyIsLostIsAskedAgainWithTheSameId() {
        Cluster cluster = session(site.login("l1"));
        var calls = new CopyOnWriteArrayList<Site.Call>();
        site.methods.put("execute", call -> {
            calls.add(call);
            if (calls.size() == 1) throw new ClusterStopping();
            if (calls.size() == 2) site.cable.cut();
            site.cable.heal();
            return new Reply.Done();
        });
        assertEquals(new Reply.Done(), cluster.execute("key", CHANGE));
        var call = new Site.Call("l1", Site.ADA, "id", List.of("key", CHANGE));
        assertEquals(List.of(call, call, call), calls);
    }

    @Test
    void inAnOutageAShortCommandGivesUpAndALongOneIsHandedBackToItsClient() {
        site.tuning = site.tuning.withPatience(Duration.ofMillis(100));
        Uplink uplink = site.login("l1");
        Cluster resumable = uplink.session(Site.ADA, "id", () -> true);
        site.stopHub();
        assertRefused(
                Code.UNREACHABLE,
                "The controller at " + site.cable.endpoint() + " cannot be reached",
                () -> session(uplink).queue());
        assertThrows(ClusterStopping.class, resumable::queue);
        assertThrows(ClusterStopping.class, () -> uplink.session(Site.ADA, "id", () -> true));
        site.startHub();
    }

    @Test
    void watchesAndAttendanceAreSetUpAgainAfterARestartAndEndWhenClosed() {
        Cluster cluster = session(site.login("l1"));
        var held = new CopyOnWriteArrayList<Site.Call>();
        for (String method : List.of("watch", "attend")) {
            site.methods.put(method, call -> {
                held.add(call);
                return (Cluster.Registration) () -> held.remove(call);
            });
        }
        var wakes = new AtomicInteger();
        try (var _ = cluster.watch(JOB, wakes::incrementAndGet);
                var _ = cluster.attend(JobRef.of(JOB))) {
            assertEquals(2, held.size());
            ((Runnable) held.getFirst().arguments().get(1)).run();
            await(() -> wakes.get() == 1);
            site.stopHub();
            await(held::isEmpty);
            site.startHub();
            await(() -> held.size() == 2 && wakes.get() == 2);
        }
        await(held::isEmpty);
    }

    @Test
    void equalNeedsStayEqualAndOthersStayApart() {
        Cluster cluster = session(site.login("l1"));
        var needs = new CopyOnWriteArrayList<>();
        site.methods.put("watchInLine", call -> {
            needs.add(call.arguments().get(1));
            return (Cluster.Registration) () -> {};
        });
        for (Object need : List.of(List.of(1), List.of(1), List.of(2))) cluster.watchInLine(JOB, need, () -> {});
        assertEquals(needs.get(0), needs.get(1));
        assertNotEquals(needs.get(0), needs.get(2));
    }

    @Test
    void aStalledReaderOfHistoryHoldsUpOnlyItsOwnStream() {
        Cluster cluster = session(site.login("l1"));
        int total = (2 << 20) / Form.of(JobRecord.class).encode(RECORD).length;
        var sent = new AtomicInteger();
        var sender = new CompletableFuture<Thread>();
        history(reader -> {
            sender.complete(Thread.currentThread());
            while (sent.incrementAndGet() <= total) reader.accept(RECORD);
        });
        var stall = new CompletableFuture<Void>();
        var reading = meanwhile(() -> {
            var records = new ArrayList<JobRecord>();
            cluster.history(HistoryFilter.ALL, record -> {
                stall.join();
                records.add(record);
            });
            return records;
        });
        await(() -> sent.get() > total / 10 && sender.join().getState() == Thread.State.WAITING);
        assertEquals(ClusterConfig.DEFAULTS, cluster.config());
        assertTrue(sent.get() < total / 4, "the controller ran ahead of the reader");
        stall.complete(null);
        assertEquals(total, reading.join().size());
        assertEquals(RECORD, reading.join().getLast());
    }

    @Test
    void historyThatIsCutShortIsNeitherRepeatedNorTakenForWhole() {
        Cluster cluster = session(site.login("l1"));
        history(reader -> {
            reader.accept(RECORD);
            throw new ClusterStopping();
        });
        var records = new ArrayList<JobRecord>();
        assertThrows(ClusterStopping.class, () -> cluster.history(HistoryFilter.ALL, records::add));
        assertEquals(List.of(RECORD), records);
    }

    @SuppressWarnings("unchecked") // That is the type of history's second parameter.
    private void history(Consumer<Consumer<JobRecord>> source) {
        site.methods.put("history", call -> {
            source.accept((Consumer<JobRecord>) call.arguments().get(1));
            return null;
        });
    }

    private static Cluster session(Uplink uplink) {
        return uplink.session(Site.ADA, "id", () -> false);
    }
}
