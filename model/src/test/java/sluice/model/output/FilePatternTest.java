package sluice.model.output;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.model.Grammars.assertTable;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class FilePatternTest {
    private static final FilePattern.Values BATCH =
            new FilePattern.Values(230, 0, null, "nm", "ada", "batch", "n1", 0, 0);
    private static final FilePattern.Values STEP = new FilePattern.Values(128, 120, 17, "%j$1", "ada", "3", "n2", 1, 5);

    @Test
    void aBatchScriptsNamesAreSlurms() {
        assertTable(pattern -> FilePattern.expand(pattern, BATCH), """
                a%J_%s_%4a_%A_%3t_%n => a230_batch_4294967294_230_000_0
                b%z_%%j_% => b%z_%j_%
                c\\%j => c%j
                d\\\\%j => d\\%j
                e%20j_%3x_%2u => e0000000230_nm_ada
                """);
    }

    @Test
    void aStepOfAnArrayTaskHasEveryLetter() {
        assertEquals("120_017_7 0128.3 03 n2 1 05 %j$1", FilePattern.expand("%A_%3a_%b %4J %2s %N %n %2t %x", STEP));
    }

    @Test
    void onlyLiveSymbolsSplitTheOutput() {
        assertTrue(FilePattern.perTask("out.%3t"));
        assertTrue(FilePattern.perNode("out.%N"));
        assertFalse(FilePattern.perTask("out.%%t.%n"));
        assertFalse(FilePattern.perNode("\\out.%n"));
    }

    @Property(seed = "1")
    void doublingEachPercentSignQuotesAName(@ForAll @Chars({'%', 'j', '4', 'x', '$'}) String name) {
        assertEquals(name, FilePattern.expand(name.replace("%", "%%"), STEP));
    }
}
