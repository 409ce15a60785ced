package sluice.app.javaapi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import sluice.app.Await;
import sluice.app.web.TestSite;
import sluice.client.ExitStatus;
import sluice.client.JobEndedException;
import sluice.client.JobGraph;
import sluice.client.JobHandle;
import sluice.client.JobSpec;
import sluice.client.JobState;
import sluice.client.JobStatus;
import sluice.client.SluiceClient;
import sluice.client.SluiceException;

/** The Java API against the real server and controller, whose jobs run until the test ends them. */
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 150, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HandlesIT {
    private static final Duration LONG = Duration.ofMinutes(2);
    private static final Duration SLOW_LOOK = Duration.ofMillis(200);
    private static final JobSpec PLAIN = JobSpec.command("true").build();
    private static final JobSpec HELD = PLAIN.toBuilder().held().build();

    private static TestSite site;
    private Relay relay;
    private SluiceClient client;

    @BeforeAll
    static void start() {
        site = TestSite.start();
    }

    @AfterAll
    static void stop() throws IOException {
        site.close();
    }

    @BeforeEach
    void connect() throws IOException {
        relay = new Relay(site.url());
        client = SluiceClient.connect(relay.url(), site.token(TestSite.ADA));
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
        relay.close();
    }

    @Test
    void aFutureServesAStateToComeOneThatHasPassedAndOneThatCannotCome() {
        JobHandle job = client.submit(HELD);
        CompletableFuture<JobStatus> changed = job.whenChanged(JobState.PENDING, LONG);
        CompletableFuture<JobStatus> failed = job.when(JobState.FAILED, LONG);
        assertInstanceOf(TimeoutException.class, failureOf(job.whenEnded(Duration.ofMillis(50))));
        assertEquals(JobState.PENDING, job.state());
        job.release();
        assertEquals(JobState.RUNNING, changed.join().state());
        endOne();
        var ended = assertInstanceOf(JobEndedException.class, failureOf(failed));
        assertEquals(Optional.of(new ExitStatus(0, 0)), ended.status().exitStatus());
        assertEquals(ended.status(), job.when(JobState.RUNNING, LONG).join());
        assertInstanceOf(JobEndedException.class, failureOf(job.whenChanged(JobState.COMPLETED, LONG)));
    }

    @Test
    void aJobThatWasCancelledAsItWaitedNeverRanAndMayBeCancelledAgain() {
        JobHandle job = client.submit(HELD);
        CompletableFuture<JobStatus> running = job.when(JobState.RUNNING, LONG);
        job.cancel();
        assertInstanceOf(JobEndedException.class, failureOf(running));
        job.cancel();
        assertEquals(Optional.empty(), job.whenEnded().join().exitStatus());
    }

    @Test
    void aFutureSeesAMomentaryStateThatTheNextCallBringsAbout() {
        JobHandle job = client.submit(PLAIN);
        job.when(JobState.RUNNING, LONG).join();
        relay.alterRequests(request -> {
            if (request.startsWith("GET /api/v1/states")) LockSupport.parkNanos(SLOW_LOOK.toNanos());
            return request;
        });
        CompletableFuture<JobStatus> stopping = job.when(JobState.COMPLETING, LONG);
        job.cancel();
        endOne();
        assertEquals(JobState.COMPLETING, stopping.join().state());
    }

    @Test
    void handlesShareTheJobsContextButNotTheirFutures() {
        JobHandle first = client.submit(HELD);
        JobHandle second = client.open(first.id());
        var context = new Object();
        assertNull(first.userContext());
        assertNull(first.setUserContext(context));
        CompletableFuture<JobStatus> ofFirst = first.whenEnded();
        CompletableFuture<JobStatus> ofSecond = second.whenEnded();
        first.close();
        assertThrows(CancellationException.class, ofFirst::join);
        assertThrows(IllegalStateException.class, first::status);
        second.cancel();
        assertEquals(JobState.CANCELLED, ofSecond.join().state());
        second.close();
        try (SluiceClient other = SluiceClient.connect(relay.url(), site.token(TestSite.ADA))) {
            assertSame(context, other.open(first.id()).userContext());
        }
        assertSame(context, client.open(first.id()).setUserContext(null));
        assertNull(client.open(first.id()).userContext());
    }

    @Test
    void ofContextsSetAtOnceEachIsHandedBackExactlyOnce() {
        JobHandle job = client.submit(HELD);
        job.setUserContext(-1);
        Set<Object> handedBack = ConcurrentHashMap.newKeySet();
        IntStream.range(0, 10_000).parallel().forEach(n -> assertTrue(handedBack.add(job.setUserContext(n))));
        assertTrue(handedBack.add(job.userContext()));
    }

    @Test
    void aCallbackMayWaitForAnotherFuture() {
        JobHandle first = client.submit(HELD);
        JobHandle second = client.submit(HELD);
        CompletableFuture<JobStatus> both = first.whenEnded().thenApply(_ -> {
            assertTrue(Thread.currentThread().isDaemon());
            second.cancel();
            return second.whenEnded().join();
        });
        first.cancel();
        Await.until("the callback has run", both::isDone); // A join could run it on this thread.
        assertEquals(JobState.CANCELLED, both.join().state());
    }

    @Test
    void anArrayEndsWithItsLastTaskAndAsItsFirstFailure() {
        JobHandle array = client.submit(PLAIN.toBuilder().array("1-3%1").build());
        CompletableFuture<JobStatus> whole = array.whenEnded();
        CompletableFuture<JobStatus> third = array.task(3).whenEnded();
        array.task(1).setUserContext("first");
        assertEquals(JobState.RUNNING, array.when(JobState.RUNNING, LONG).join().state());
        site.as(TestSite.ADA).post("jobs/" + array.id() + "_%5B2-3%5D/cancel");
        assertEquals(JobState.CANCELLED, third.join().state());
        assertFalse(whole.isDone());
        endOne();
        assertEquals(JobState.CANCELLED, whole.join().state());
        assertTrue(array.task(1).status().succeeded());
        assertEquals("first", array.task(1).userContext());
        assertNull(array.userContext());
        assertThrows(IllegalStateException.class, array::usage);
        assertEquals(
                SluiceException.INVALID_JOB_ID,
                assertThrows(SluiceException.class, () -> array.task(4)).code());
    }

    @Test
    void aSubmissionWhoseReplyIsLostMakesOneJob() {
        relay.loseNextCreation();
        int id = Integer.parseInt(client.submit(HELD).id());
        relay.loseNextCreation();
        JobGraph graph = JobGraph.builder().add("only", HELD).build();
        assertEquals("" + (id + 1), client.submit(graph).get("only").id());
        assertEquals(4, relay.requests("POST"));
        assertEquals("" + (id + 2), client.submit(HELD, "once").id());
        assertEquals("" + (id + 2), client.submit(HELD, "once").id());
        client.submit(graph, "once");
        JobGraph other = JobGraph.builder().add("only", PLAIN).build();
        assertEquals(
                "KEY_REUSED",
                assertThrows(SluiceException.class, () -> client.submit(other, "once"))
                        .code());
    }

    @Test
    void manyFuturesShareOneStreamWhichResumesWithoutAskingAgain() {
        JobGraph.Builder graph = JobGraph.builder().add("root", HELD);
        for (int i = 0; i < 300; i++) graph.add("leaf" + i, PLAIN, "root");
        Map<String, JobHandle> jobs = client.submit(graph.build());
        var ends = new ArrayList<CompletableFuture<JobStatus>>();
        jobs.values().forEach(job -> ends.add(job.whenEnded()));
        jobs.get("root").when(JobState.PENDING, LONG).join();
        Await.until("the stream is open", () -> relay.requests("GET /api/v1/events") == 1);
        long looks = relay.requests("GET /api/v1/states");
        relay.cut();
        site.as(TestSite.ADA).post("jobs/" + jobs.get("root").id() + "/cancel");
        relay.mend();
        ends.forEach(end -> assertEquals(JobState.CANCELLED, end.join().state()));
        assertEquals(looks, relay.requests("GET /api/v1/states"));
        assertEquals("leaf7", jobs.get("leaf7").details().name());
    }

    @Test
    void aFutureWhoseEventsAreGoneLooksAgain() {
        JobHandle job = client.submit(HELD);
        CompletableFuture<JobStatus> end = job.whenEnded();
        Await.until("the stream is open", () -> relay.requests("GET /api/v1/events") == 1);
        relay.cut();
        relay.alterRequests(request -> request.replaceFirst("after=\\d+", "after=999999999"));
        site.as(TestSite.ADA).post("jobs/" + job.id() + "/cancel");
        relay.mend();
        assertEquals(JobState.CANCELLED, end.join().state());
    }

    @Test
    void aFutureFollowsAnotherUsersJobWhichItMayNotCancel() {
        CompletableFuture<JobStatus> own = client.submit(HELD).whenEnded();
        int id = site.as(TestSite.BOB).submit("true", Map.of("hold", true));
        JobHandle bobs = client.open("" + id);
        CompletableFuture<JobStatus> end = bobs.whenEnded();
        bobs.when(JobState.PENDING, LONG).join();
        assertEquals(
                "ACCESS_DENIED",
                assertThrows(SluiceException.class, bobs::cancel).code());
        site.as(TestSite.BOB).post("jobs/" + id + "/cancel");
        assertEquals(JobState.CANCELLED, end.join().state());
        client.close();
        assertThrows(CancellationException.class, own::join);
    }

    @Test
    void aFaultyGraphIsRefusedByNameAndQueuesNothing() {
        int before = site.cluster(TestSite.ADA).queue().size();
        JobSpec astray = PLAIN.toBuilder().partition("none").build();
        JobSpec misspelt = PLAIN.toBuilder().option("tiem", "5").build();
        assertRefused(
                "jobs",
                "'a' -> 'b' -> 'a'",
                JobGraph.builder().add("a", HELD, "b").add("b", HELD, "a"));
        assertRefused(
                "jobs[1].dependencies", "'c'", JobGraph.builder().add("a", HELD).add("b", HELD, "c"));
        assertRefused(
                "jobs[1].job.options.partition",
                "'b'",
                JobGraph.builder().add("a", HELD).add("b", astray));
        assertRefused("jobs[0].job.options.tiem", "'a'", JobGraph.builder().add("a", misspelt));
        assertEquals(before, site.cluster(TestSite.ADA).queue().size());
    }

    @Test
    void aTokenThatIsNotTakenIsReplacedIfItCanBeAndIsNeverSentInTheClear() {
        var tokens = new ArrayList<>(List.of("expired", site.token(TestSite.ADA)));
        SluiceClient.builder()
                .remote(relay.url(), tokens::removeFirst)
                .connect()
                .close();
        assertEquals(List.of(), tokens);
        assertEquals(
                "UNAUTHENTICATED",
                assertThrows(SluiceException.class, () -> SluiceClient.connect(relay.url(), "expired"))
                        .code());
        assertThrows(
                IllegalArgumentException.class,
                () -> SluiceClient.builder().remote(URI.create("http://cluster.invalid"), "token"));
    }

    private void assertRefused(String field, String words, JobGraph.Builder graph) {
        SluiceException refusal = assertThrows(SluiceException.class, () -> client.submit(graph.build()));
        assertEquals(Optional.of(field), refusal.field());
        assertTrue(refusal.getMessage().contains(words), refusal.getMessage());
    }

    private static void endOne() {
        Await.until("a job runs", site::endOldestJob);
    }

    private static Throwable failureOf(CompletableFuture<?> future) {
        return assertThrows(ExecutionException.class, future::get).getCause();
    }
}
