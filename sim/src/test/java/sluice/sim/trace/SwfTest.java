package sluice.sim.trace;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.sim.replay.Traces.line;
import static sluice.sim.replay.Traces.read;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import sluice.model.config.Scheduling.Policy;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;
import sluice.sim.replay.JobLog;
import sluice.sim.replay.LoggedJob;
import sluice.sim.replay.Omissions.Omission;
import sluice.sim.replay.Traces;

class SwfTest {
    private static final String TRACE =
            "; MaxProcs: 8 (two racks)\n" + line(1, 0, 50, 8, 60, 3) + line(2, 5, 9, 2, 30, 0);

    @Test
    void jobsThatCannotBeReplayedAreCountedByReason() {
        JobLog log = read(line(1, 0, 5, 9, 9, 1)
                        + line(2, 0, 5, -1, 9, 1)
                        + line(3, 0, 0, 1, 9, 1)
                        + line(4, 0, -1, 1, 9, 1)
                        + line(5, 0, 5, 1, -1, 1)
                        + line(6, -1, 5, 1, 9, 1)
                        + "7 0 -1 5 9 -1 -1 1 9 -1 1 1 1 -1 -1 -1 -1 -1\n"
                        + line(8, 0, 5, 1, 9, 1)
                        + line(8, 0, 6, 1, 9, 1))
                .prepare(8);
        assertEquals(
                List.of(
                        new Omission("wider than the machine", 2),
                        new Omission("no processor count", 1),
                        new Omission("no run time", 2),
                        new Omission("no time limit", 1),
                        new Omission("no submit time", 1),
                        new Omission("a later line has the same job number", 1)),
                log.dropped());
        assertEquals(List.of(6L), log.jobs().stream().map(LoggedJob::run).toList());
    }

    @Test
    void aJobTakesWhatItRequestedElseWhatItGotAndEndsAtItsLimit() {
        List<LoggedJob> jobs = read("1 9 0 100.7 4 1.5e2 -1 2 61\n2 3 0 5 4 -1 -1 -1 61\n")
                .prepare(8)
                .jobs();
        assertEquals(
                List.of("2 ran 5 on 4", "1 ran 61 on 2"),
                jobs.stream()
                        .map(job -> job.number() + " ran " + job.run() + " on "
                                + job.spec().resources().tasks())
                        .toList());
    }

    @Test
    void gzipAndOtherEditorsHabitsChangeNothing() throws IOException {
        JobLog plain = read(TRACE).prepare(8);
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(Text.encode(TRACE));
        }
        for (SwfTrace same : List.of(
                SwfReader.read("made.swf", new ByteArrayInputStream(packed.toByteArray())),
                read("\uFEFF" + TRACE.replace("\n", "\r\n\r\n")),
                read(TRACE.replace('\n', '\r').replace(' ', '\t').strip()))) {
            assertEquals(8, same.maxProcs());
            assertEquals(plain, same.prepare(8));
        }
    }

    @Test
    void aBadLineIsNamedByItsNumber() {
        assertRefused("line 4: Field 4 (run time) is '1h?', which is not a number.", "3 9 -1 1h\033 1");
        assertRefused("line 4: Field 2 (submit time) is 'NaN'", "3 NaN");
        assertRefused("line 4: It has only 10 fields", "3 9 -1 5 1 -1 -1 1 9 -1");
        assertRefused("line 4: Its times must be in seconds", line(3, Long.MAX_VALUE, 5, 1, 9, 1));
        assertRefused("line 4: It is over the limit of 65536 characters.", "7".repeat(100_000));
    }

    @Test
    void aScheduleHasEachWaitInFieldThreeAndIsATraceItself() throws IOException {
        JobLog log = read(TRACE).prepare(8);
        var out = new StringWriter();
        SwfWriter.write(Traces.replay(log, 8, Policy.EASY), out);
        assertTrue(out.toString().endsWith("\n2 5 45 9 2 -1 -1 2 30 -1 1 0 1 -1 -1 -1 -1 -1\n"), out.toString());
        SwfTrace again = read(out.toString());
        assertEquals(log, again.prepare(again.maxProcs()));
    }

    private static void assertRefused(String words, String lastLine) {
        String message = assertThrows(Refused.class, () -> read(TRACE.replace("\n", "\r\n") + lastLine))
                .refusal()
                .cause();
        assertTrue(message.startsWith("made.swf, " + words), message);
    }
}
