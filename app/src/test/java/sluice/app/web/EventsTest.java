package sluice.app.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import sluice.app.Sandbox;
import sluice.model.command.Command;
import sluice.web.route.Json;
import tools.jackson.databind.JsonNode;

@Timeout(value = 150, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventsTest extends OnASite {
    private static final Map<String, ?> HELD = Map.of("hold", true);

    private record Event(long id, String type, JsonNode data) {
        String told() {
            return type + " "
                    + data.path(type.equals("job") ? "displayId" : "name").asString("") + " "
                    + data.path(type.equals("job") ? "state" : "reason").asString("");
        }
    }

    /** One stream, which is ready. */
    private static final class Reader implements AutoCloseable {
        final Stream<String> body;
        final Iterator<String> lines;

        Reader(Api api, String query) {
            body = Sandbox.unchecked(() -> api.http()
                            .send(api.request("GET", "events" + query, null), HttpResponse.BodyHandlers.ofLines()))
                    .body();
            lines = body.filter(line -> line.matches("(id|event|data): .*")).iterator();
            assertEquals("ready", next().type());
        }

        Event next() {
            var event = new Event(Long.parseLong(value()), value(), Json.MAPPER.readTree(value()));
            assertEquals(event.id(), event.data().get("sequence").asLong());
            return event.type().equals("heartbeat") ? next() : event;
        }

        List<Event> take(int count) {
            return Stream.generate(this::next).limit(count).toList();
        }

        private String value() {
            return lines.next().split(" ", 2)[1];
        }

        @Override
        public void close() {
            body.close();
        }
    }

    @Test
    void aReaderThatResumesGetsWhatItWouldHaveHeard() {
        List<Event> heard;
        try (var live = new Reader(ada, "?type=job")) {
            ada.submit("true", Map.of("job-name", "a\n\ndata: b"));
            heard = live.take(2);
            site.endOldestJob();
            heard = List.of(heard.get(0), heard.get(1), live.next());
        }
        assertEquals(List.of("job 1 PENDING", "job 1 RUNNING", "job 1 COMPLETED"), told(heard));
        assertEquals("a\n\ndata: b", heard.getLast().data().get("name").asString());
        try (var byParameter = new Reader(ada, "?after=" + heard.get(0).id());
                var byHeader =
                        new Reader(ada.with("Last-Event-ID", "" + heard.get(1).id()), "?after=0")) {
            assertEquals(heard.subList(1, 3), byParameter.take(2));
            assertEquals(heard.getLast(), byHeader.next());
        }
    }

    @Test
    void filtersSelectASummaryCondensesAndANumberFromElsewhereResets() {
        ada.submit("true", Map.of("hold", true, "array", "1-3"));
        bob.submit("true", HELD);
        ada.post("jobs/1_2/cancel");
        site.cluster(TestSite.ROOT)
                .execute("drain", new Command.UpdateNodes(List.of("n2"), Command.NodeChange.DRAIN, "fan"));
        long last = site.cluster(TestSite.ADA).lastChange();
        assertEquals(List.of("job 2 PENDING"), first(1, "user=bob"));
        assertEquals(List.of("job 1_[1-3] PENDING", "job 1_2 CANCELLED"), first(2, "job=1_2"));
        assertEquals(List.of("job 1_2 CANCELLED"), first(1, "job=1&state=CA"));
        assertEquals("node n2 fan", first(3, "type=node").getLast());
        try (var summary = new Reader(ada, "?after=0&summary=true");
                var stranger = new Reader(ada, "?after=" + (last + 1))) {
            assertEquals(
                    "{\"sequence\":" + last + ",\"jobs\":true,\"nodes\":true}",
                    summary.next().data().toString());
            Event reset = stranger.next();
            assertEquals("reset " + last, reset.type() + " " + reset.id());
        }
        assertEquals("400 type", ada.get("events?type=step").fault());
        assertEquals(
                "400 Last-Event-ID",
                ada.with("Last-Event-ID", "x").get("events").fault());
        assertEquals("400 id", ada.get("states?id=1.0").fault());
    }

    private List<String> first(int count, String filter) {
        try (var reader = new Reader(ada, "?after=0&" + filter)) {
            return told(reader.take(count));
        }
    }

    private static List<String> told(List<Event> events) {
        return events.stream().map(Event::told).toList();
    }
}
