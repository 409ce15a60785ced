package sluice.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import sluice.model.text.Text;

/**
 * Runs each cases/AREA/NAME.case: a bash script, the line {@code #### expect}, and the exact text that it must print on
 * both streams. A case starts in an empty folder, with an idle cluster to itself. {@code -Dcases=squeue,srun/label}
 * selects by area, or by the start of AREA/NAME.
 */
class ConformanceIT {
    private static final String EXPECT = "#### expect\n";

    /** Programs that a machine may lack, each with the sign that a case runs it. */
    private static final Map<String, Pattern> OUTSIDE_PROGRAMS = Map.of(
            "jq", Pattern.compile("\\bjq\\b"),
            "python3", Pattern.compile("\\bpython3\\b"),
            "perl", Pattern.compile("\\b(perl|mask)\\b"),
            "script", Pattern.compile("\\bscript -"));

    /** It grows to the number of cases that run at once. */
    private static final Queue<TestCluster> IDLE = new ConcurrentLinkedQueue<>();

    @TestFactory
    List<DynamicTest> casesPrintWhatSlurmDoes() throws IOException {
        List<String> selection = Text.split(System.getProperty("cases", ""), ',');
        try (Stream<Path> files = Files.walk(Sandbox.CASES)) {
            List<DynamicTest> tests = files.map(
                            file -> Sandbox.CASES.relativize(file).toString())
                    .filter(name -> name.endsWith(".case"))
                    .filter(name -> selection.isEmpty() || selection.stream().anyMatch(name::startsWith))
                    .sorted()
                    .map(name -> DynamicTest.dynamicTest(name, () -> check(name)))
                    .toList();
            assertFalse(tests.isEmpty(), "no case matches " + selection);
            return tests;
        }
    }

    @AfterAll
    static void stopClusters() {
        while (!IDLE.isEmpty()) IDLE.remove().close();
    }

    /** Cases mask a job's id wherever it stands, so it must not look like a step's number or a count. */
    private static TestCluster startCluster() {
        TestCluster cluster = TestCluster.notStarted();
        cluster.output("sed '$a FirstJobId=70001' \"$TESTBED\" >cases.conf && sluice up --config cases.conf");
        return cluster;
    }

    private static void check(String name) throws IOException {
        String text = Sandbox.read(Sandbox.CASES.resolve(name));
        int expect = text.indexOf(EXPECT);
        assertTrue(expect >= 0, name + " has no line " + EXPECT);
        String script = text.substring(0, expect);
        OUTSIDE_PROGRAMS.forEach((program, sign) -> assumeTrue(
                !sign.matcher(script).find() || Sandbox.hasProgram(program), name + " needs " + program + " on PATH"));

        TestCluster cluster = Objects.requireNonNullElseGet(IDLE.poll(), ConformanceIT::startCluster);
        boolean reusable = false; // A case that fails may leave a node drained, and so fail the next.
        try {
            Path folder = Files.createTempDirectory(cluster.sandbox().directory(), "case");
            String printed = cluster.sandbox()
                    .startIn(folder, "exec 2>&1\n" + script)
                    .finish()
                    .out();
            assertEquals(text.substring(expect + EXPECT.length()), printed.replace(folder.toString(), "<dir>"), name);
            assertTrue(cluster.clearQueue(), name + " left a job that cannot be cancelled");
            assertFalse(cluster.log().contains(" ERROR "), () -> name + " caused a fault:\n" + cluster.log());
            reusable = true;
        } finally {
            if (reusable) IDLE.add(cluster);
            else cluster.close();
        }
    }
}
