package sluice.web.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import sluice.api.ChangePage;
import sluice.model.feed.Change;
import sluice.web.route.Call;
import sluice.web.route.Json;

/**
 * One reader's stream. It takes a page of the feed only when the last has been sent, so a reader that stalls holds one
 * page and delays nobody. Every event carries the number from which to resume.
 */
final class Broadcast {
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);
    private static final Duration LIVENESS_CHECK = Duration.ofSeconds(1);

    /** A reader that has caught up rests, so that a busy writer need not wake it for each commit. */
    private static final Duration REST = Duration.ofMillis(5);

    private static final Duration REST_OF_SUMMARY = Duration.ofMillis(250);

    private final Call call;
    private final Interest interest;
    private final boolean summary;
    private final Semaphore news = new Semaphore(1);
    private ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private long position;
    private long sentNanos;
    private boolean jobsChanged;
    private boolean nodesChanged;

    Broadcast(Call call, Interest interest, boolean summary, long after) {
        this.call = call;
        this.interest = interest;
        this.summary = summary;
        position = after;
    }

    void run() throws IOException {
        call.http().header("Cache-Control", "no-store").header("X-Accel-Buffering", "no");
        try (var _ = call.cluster().watchChanges(news::release)) {
            unsent.writeBytes("retry: 1000\n".getBytes(UTF_8));
            add("ready", new EventJson.Mark(position));
            while (call.goesOn()) {
                send();
                if (news.tryAcquire(LIVENESS_CHECK.toMillis(), TimeUnit.MILLISECONDS)) catchUp();
                if (System.nanoTime() - sentNanos < HEARTBEAT.toNanos()) continue;
                addSummary();
                add("heartbeat", new EventJson.Mark(position));
            }
        } catch (InterruptedException _) {
            throw new InterruptedIOException("the server is stopping");
        }
    }

    /** By one page, so that a reader that is far behind is still checked between pages. */
    private void catchUp() throws IOException, InterruptedException {
        news.drainPermits();
        ChangePage page = call.cluster().changes(position);
        position = page.upTo();
        if (page.missed()) add("reset", new EventJson.Mark(position));
        List<ChangePage.Item> wanted = page.items().stream()
                .filter(item -> interest.covers(item.change()))
                .toList();
        for (ChangePage.Item item : wanted) {
            boolean ofJob = item.change() instanceof Change.OfJob;
            if (!summary) add(ofJob ? "job" : "node", EventJson.of(item));
            else if (ofJob) jobsChanged = true;
            else nodesChanged = true;
        }
        if (page.more()) {
            news.release();
            return;
        }
        addSummary();
        send();
        Thread.sleep(summary ? REST_OF_SUMMARY : REST);
    }

    private void addSummary() {
        if (jobsChanged || nodesChanged) add("changed", new EventJson.Summary(position, jobsChanged, nodesChanged));
        jobsChanged = false;
        nodesChanged = false;
    }

    private void add(String type, EventJson data) {
        unsent.writeBytes(("id: " + data.sequence() + "\nevent: " + type + "\ndata: ").getBytes(UTF_8));
        unsent.writeBytes(Json.MAPPER.writeValueAsBytes(data));
        unsent.writeBytes("\n\n".getBytes(UTF_8));
    }

    private void send() throws IOException {
        if (unsent.size() == 0) return;
        OutputStream body = call.http().res().getOutputStream();
        unsent.writeTo(body);
        body.flush();
        unsent = new ByteArrayOutputStream(); // The old one may have grown to a whole page.
        sentNanos = System.nanoTime();
    }
}
