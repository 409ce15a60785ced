package sluice.cli.sbatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import sluice.cli.command.Exit;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

class DirectivesTest {
    private static Script script(String text) {
        return Script.of("job.sh", null, List.of(), Text.encode(text));
    }

    private static Directives directives(String body) {
        return Directives.of(script("#!/bin/sh\n" + body), false);
    }

    /** A word, and one of the ways to write it in a directive. */
    record Spelling(String word, String written) {}

    @Provide
    Arbitrary<List<Spelling>> spellings() {
        Arbitrary<String> words = Arbitraries.strings()
                .withChars("ab-=#$'\"\\ \té\u00A0")
                .ofMinLength(1)
                .ofMaxLength(8);
        return words.flatMap(word -> Arbitraries.of(
                                "\"" + word.replaceAll("[\"\\\\]", "\\\\$0") + "\"",
                                "'" + word.replaceAll("['\\\\]", "\\\\$0") + "'",
                                word.replaceAll("[^ab=-]", "\\\\$0"))
                        .map(written -> new Spelling(word, written)))
                .list()
                .ofMaxSize(6);
    }

    @Provide
    Arbitrary<String> separators() {
        return Arbitraries.of(" ", "\t ", " # it's a comment\n#SBATCH ", "\n\n  # -x\n##SBATCH -y\n#SBATCH\t");
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.of(
                        "#SBATCH", "#PBS ", "#BSUB ", "-l", "-J", " ", "\n", "\"", "'", "\\", "#", "=", ":", "a",
                        "\u2013", "\u200B", "\uDCFF", "hetjob")
                .list()
                .ofMaxSize(20)
                .map(pieces -> String.join("", pieces));
    }

    private static String written(List<Spelling> spellings, String separator) {
        return spellings.stream().map(Spelling::written).collect(Collectors.joining(separator, "#SBATCH ", "\n"));
    }

    @Property(seed = "1")
    void wordsComeBackHoweverTheyAreQuotedAndSpreadOverLines(
            @ForAll("spellings") List<Spelling> spellings, @ForAll("separators") String separator) {
        assertEquals(
                List.of(spellings.stream().map(Spelling::word).toList()),
                directives(written(spellings, separator)).words());
    }

    @Property(seed = "2")
    void nothingAfterTheFirstCommandCounts(
            @ForAll("spellings") List<Spelling> spellings, @ForAll("noise") String rest) {
        String head = written(spellings, " ");
        assertEquals(
                directives(head).words(), directives(head + "true\n" + rest).words());
    }

    @Property(seed = "3")
    void aScriptFromWindowsIsTheCleanScript(@ForAll("noise") String body) {
        String clean = "#!/bin/sh\n" + body;
        Script repaired = script("\uFEFF" + clean.replace("\n", "\r\n"));
        assertEquals(Bytes.of(clean), repaired.content());
        assertTrue(repaired.repair().isPresent());
    }

    @Property(seed = "4")
    void anyTextIsReadOrRefusedWithItsLine(@ForAll("noise") String body) {
        try {
            assertFalse(directives("#SBATCH " + body).words().isEmpty());
        } catch (Exit refusal) {
            assertTrue(
                    Pattern.compile("[Ll]ine \\d")
                            .matcher(String.valueOf(refusal.getMessage()))
                            .find(),
                    refusal::getMessage);
        }
    }

    @Test
    void hetjobStartsAnotherComponent() {
        assertEquals(
                List.of(List.of("-n1"), List.of("-n2")),
                directives("#SBATCH -n1\n#SBATCH hetjob\n#SBATCH -n2\n").words());
    }

    @Test
    void aLookalikeIsSpeltInAscii() {
        assertTrue(directives("#SBATCH \u2013J x\n").lookalike().orElseThrow().endsWith("ASCII: -J"));
        assertTrue(
                directives("#SBATCH \u2014time=5\n").lookalike().orElseThrow().endsWith("ASCII: --time=5"));
        assertTrue(directives("#SBATCH -J \u201Ca\u201D\n")
                .lookalike()
                .orElseThrow()
                .contains("U+201C"));
        assertEquals(
                Optional.empty(), directives("#SBATCH -J 'a\u2013b' # \u2013\n").lookalike());
    }

    @Test
    void otherSchedulersDirectivesBecomeOptions() {
        assertEquals(
                List.of(List.of(
                        "--nodes=2",
                        "--ntasks-per-node=4",
                        "--time=1:30:00",
                        "--mail-type=FAIL",
                        "--mail-type=END",
                        "--dependency=afterok:7")),
                directives("#PBS -l nodes=2:ppn=4,walltime=1:30:00 -V\n#PBS -m ae -W depend=afterok:7\n")
                        .words());
        assertEquals(
                List.of(List.of("--array=1-9%2", "--job-name=fit", "--time=1:30:00", "--output=out.%J.%a")),
                directives("#BSUB -J \"fit[1-9]%2\" -W 1:30 -o out.%J.%I\n").words());
    }
}
