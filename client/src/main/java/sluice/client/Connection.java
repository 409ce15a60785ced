package sluice.client;

import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** The client: what its handles share. */
final class Connection implements SluiceClient {
    private static final Pattern JOB_ID = Pattern.compile("\\d{1,10}([_+]\\d{1,9})?");
    private static final Pattern KEY = Pattern.compile("[ -~]{1,200}");

    final Rest rest;
    final Tracker tracker;
    final Contexts contexts;
    final Holdings holdings = new Holdings();

    private final Submissions submissions;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Connection(Rest rest, Submissions submissions) {
        this.rest = rest;
        this.submissions = submissions;
        tracker = new Tracker(rest);
        contexts = Contexts.join(rest.url());
    }

    static Connection open(Rest rest, Submissions submissions) {
        rest.get("/cluster");
        var connection = new Connection(rest, submissions);
        connection.tracker.start();
        return connection;
    }

    static String newKey() {
        return UUID.randomUUID().toString();
    }

    @Override
    public URI url() {
        return rest.url();
    }

    @Override
    public JobHandle submit(JobSpec spec) {
        return submit(spec, newKey());
    }

    @Override
    public JobHandle submit(JobSpec spec, String key) {
        Json reply = post("/jobs", submissions.of(spec), key);
        return new Handle(this, reply.number("id").toString(), reply.texts("warnings"));
    }

    @Override
    public Map<String, JobHandle> submit(JobGraph graph) {
        return submit(graph, newKey());
    }

    @Override
    public Map<String, JobHandle> submit(JobGraph graph, String key) {
        Json reply = post("/graphs", submissions.of(graph), key);
        Json ids = reply.object("ids");
        List<String> warnings = reply.texts("warnings");
        var handles = new LinkedHashMap<String, JobHandle>();
        for (JobGraph.Member member : graph.members)
            handles.put(member.key(), new Handle(this, ids.number(member.key()).toString(), warnings));
        return Collections.unmodifiableMap(handles);
    }

    @Override
    public JobHandle open(String id) {
        holdings.checkOpen();
        if (!JOB_ID.matcher(id).matches())
            throw new IllegalArgumentException("'" + id + "' is not a job id. Write it as 12, 12_3 or 12+1.");
        return new Handle(this, look(id).status().id(), List.of());
    }

    Look.Sight look(String id) {
        return Look.at(rest, List.of(id)).of(id);
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) return;
        holdings.close();
        tracker.close();
        contexts.leave();
    }

    @Override
    public String toString() {
        return "SluiceClient[" + url() + "]";
    }

    private Json post(String path, Map<String, Object> body, String key) {
        holdings.checkOpen();
        if (!KEY.matcher(key).matches())
            throw new IllegalArgumentException("The key must be 1 to 200 printable ASCII characters, such as a UUID.");
        return Json.parse(rest.post(path, body, key, rest.timeout()));
    }
}
