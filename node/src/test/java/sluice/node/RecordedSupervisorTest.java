package sluice.node;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sluice.api.StepOutput;
import sluice.model.blob.BlobId;
import sluice.model.fields.FieldWriter;
import sluice.model.job.ExitStatus;
import sluice.model.job.JobId;
import sluice.model.node.NodeReport;
import sluice.model.step.Stdio;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.model.step.Usage;
import sluice.model.text.Bytes;
import sluice.node.protocol.Frame;
import sluice.node.protocol.Orders;
import sluice.node.protocol.Results;
import sluice.node.spool.Claim;
import sluice.node.spool.Spool;
import sluice.node.spool.StepPlace;

/**
 * What a supervisor of the first release writes and obeys. One may outlive an upgrade, so never change these bytes: a new
 * version adds its own. The spec is absent, since an agent gives one only to a supervisor of its own build.
 */
class RecordedSupervisorTest {
    private static final String BOOT = "e3204e67-5e3e-4377-8570-e3fa64a73a2d";
    private static final StepPlace PLACE = new StepPlace("n1", new StepKey(new JobId(1), 0, StepId.BATCH));
    private static final String CLAIM_FILE = "claims/1.0.-1@n1";
    private static final Path PYTHON = Path.of("/usr/bin/python3");

    private static final String CLAIM = """
            0000007a80000000020000002465333230346536372d356533652d343337372d383537302d65336661363461373361326400
            0000403562363964326232623164323133393735613165383232626565376439613762396266393733313830616366313963
            6465396333333630306633376234383465010000000000000000
            """;

    private static final String EXIT_RECORD = """
            0000006e43000001a2ae11b5ff00000000000000000000000000000000000103000000000000000000000000000000000000
            0000000100000000000000000000c0d100000000000025c600000000000000000000000000041b7e00000000000000000000
            0000001bb00000000000001bb000
            """;

    private static final String USAGE = """
            0000005e42000000000000000000000000000000000000000001000000000000000000002710000000000000000000000000
            000000000000000000024184000000000000009000000000004cc000000000000071c000000000020000329b000033c2
            """;

    @TempDir
    Path folder;

    @Test
    void itsExitRecordIsRead() throws IOException {
        var spool = new Spool(folder, "a later boot");
        Files.write(folder.resolve(CLAIM_FILE), bytes(CLAIM + EXIT_RECORD));
        assertEquals(List.of(PLACE), spool.claimed());
        NodeReport.StepEnded report =
                assertInstanceOf(Claim.Ended.class, spool.inspect(PLACE)).report();
        Usage usage = report.usage();
        Instant at = Instant.ofEpochMilli(1798216726015L);
        assertEquals(
                new NodeReport.StepEnded("n1", PLACE.key(), at, new ExitStatus(3, 0), usage, null, null, null, false),
                report);
        assertEquals(Duration.ofNanos(59031000L), usage.userCpu().plus(usage.systemCpu()));
        assertEquals(1814528, usage.residentBytes().total());
    }

    @Test
    void itsClaimIsAdoptedWhileItHoldsTheLockAndLostAfterwards() throws Exception {
        assumeTrue(Files.isExecutable(PYTHON), "python3, which holds the lock, is not installed");
        var spool = new Spool(folder, BOOT);
        Path file = Files.write(folder.resolve(CLAIM_FILE), bytes(CLAIM));
        String hold = "import fcntl, sys; f = open(sys.argv[1], 'a'); fcntl.lockf(f, fcntl.LOCK_EX);"
                + " print(flush=True); sys.stdin.read()";
        Process holder = new ProcessBuilder(PYTHON.toString(), "-c", hold, file.toString()).start();
        try {
            assertEquals('\n', holder.getInputStream().read());
            var script = new BlobId("5b69d2b2b1d213975a1e822bee7d9a7b9bf973180acf19cde9c33600f37b484e");
            assertEquals(new Claim.Held(new Claim.Terms(script, true)), spool.inspect(PLACE));
        } finally {
            holder.destroyForcibly().waitFor();
        }
        assertEquals(new Claim.Lost(), spool.inspect(PLACE));
    }

    @Test
    void itsSocketAndItsProcessesAreFoundByTheSameMark() throws IOException {
        assertEquals(0x21103655acee891cL, firstMark("/tmp/tmp.pLq61QgAn6/spool/1.0.0@n1"));
        var spool = new Spool(folder, BOOT);
        long mark = firstMark(spool.root() + "/1.0.-1@n1");
        assertEquals(mark, spool.mark(PLACE));
        assertEquals("sockets/" + Long.toHexString(mark), spool.socket(PLACE));
    }

    @Test
    void whatItTellsIsUnderstood() {
        StepOutput data = Results.piece(frame("00000017 45 00000000 02 01 000000046572720a 0000000000000036"))
                .output();
        assertEquals(new StepOutput.Data(54, 0, true, true, Bytes.of("err\n")), data);
        assertEquals(
                new StepOutput.Notice(9, "n"),
                Results.piece(frame("0000000e 46 000000016e 0000000000000009")).output());
        assertEquals(
                new StepOutput.TaskEnded(73, 0, new ExitStatus(3, 0)),
                Results.piece(frame("0000000f 47 00000000 0300 0000000000000049"))
                        .output());
        Frame sample = frame(USAGE);
        assertEquals(Frame.USAGE, sample.type());
        Usage usage = Results.reading("n1", sample.fields()).usage();
        assertEquals(Duration.ofMillis(10), usage.userCpu());
        assertEquals(0x4cc000, usage.residentBytes().total());
        assertEquals(
                List.of(65, 68, 96, 97, 98, 99, 100, 101),
                List.of(
                        Frame.LISTENING,
                        Frame.INPUT_HELD,
                        Frame.JOURNAL_LENGTH,
                        Frame.JOURNAL_ENTRY,
                        Frame.JOURNAL_TASK_ENDED,
                        Frame.PMI_REQUEST,
                        Frame.PMIX_WANTED,
                        Frame.PMIX_HOSTED));
    }

    @Test
    void ordersAreWrittenAsItReadsThem() {
        assertOrder("02 000000064b494c4c4544 01 000000016e", Orders.stop(StopCause.KILLED, "n"));
        assertOrder("03 0a 01", Orders.signal(10, true));
        assertOrder(
                "04 01 00000000000003e8 000000016e", Orders.pace(new Orders.Pace(true, Instant.ofEpochSecond(1), "n")));
        assertOrder("05 000000016e", Orders.note("n"));
        assertOrder("06", Orders.sample());
        assertOrder("07 0000000000000009 01", Orders.follow(9, true));
        assertOrder("08 0000000000000009", Orders.acknowledge(9));
        assertOrder("09 0000000000000009 000000016e", Orders.input(9, bytes("6e"), 0, 1));
        assertOrder("0a 00000018 00000050", Orders.resize(new Stdio.WindowSize(24, 80)));
        assertOrder("20", Orders.followJournal());
        assertOrder("21 07", Orders.journalAdd(new FieldWriter().u8(7)));
        assertOrder("22 00000001 0000000000000002 000000016e", Orders.pmiReply(1, 2, bytes("6e")));
        assertOrder("23 000000016e 00000050", Orders.pmixHost("n", 80));
    }

    /** As the first release works it out. */
    private static long firstMark(String path) {
        long hash = 0;
        for (int i = 0; i < path.length(); i++) hash = (hash ^ path.charAt(i)) * 0x100000001b3L;
        return (1L << 61) + Math.floorMod(hash, 1L << 61);
    }

    private static void assertOrder(String hex, ByteBuffer order) {
        byte[] sent = new byte[order.getInt()];
        order.get(sent);
        assertEquals(Arrays.toString(bytes(hex)), Arrays.toString(sent), hex);
        assertEquals(0, order.remaining());
    }

    private static Frame frame(String hex) {
        return Frame.take(ByteBuffer.wrap(bytes(hex)));
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replaceAll("\\s", ""));
    }
}
