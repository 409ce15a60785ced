package sluice.client;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What the server's account of one job becomes. */
final class Report {
    private Report() {}

    private record Usage(Duration elapsed, Duration cpuTime, long maxMemoryBytes, long readBytes, long writtenBytes)
            implements JobUsage {}

    private record Details(
            String name,
            String user,
            String explanation,
            Optional<String> nodes,
            Instant submitted,
            Optional<Instant> started,
            Optional<Instant> finished,
            Optional<String> outputFile)
            implements JobDetails {}

    static JobUsage usage(Json reply) {
        Json usage = reply.object("usage");
        return new Usage(
                Duration.ofSeconds(reply.object("job").number("elapsedSeconds").longValue()),
                Duration.ofMillis(Math.round(usage.number("cpuSeconds").doubleValue() * 1000)),
                usage.number("maxMemoryBytes").longValue(),
                usage.number("readBytes").longValue(),
                usage.number("writtenBytes").longValue());
    }

    static JobDetails details(Json reply) {
        Json job = reply.object("job");
        return new Details(
                job.text("name"),
                job.text("user"),
                reply.text("explanation"),
                job.optionalText("nodes"),
                Instant.parse(job.text("submitted")),
                job.optionalText("started").map(Instant::parse),
                job.optionalText("finished").map(Instant::parse),
                job.optionalText("stdout"));
    }
}
