package sluice.cli.table;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

class ColumnsTest {
    private static final String SEED = "20240501";

    private static final Columns<String> COLUMNS = new Columns<String>(
            List.of(
                    Column.text('j', "Name", "NAME", name -> name),
                    Column.number('l', "Length Size", "LENGTH", String::length),
                    Column.<String>text('P', "Starred", "STARRED", name -> name + "*")
                            .keeping('*'),
                    Column.unset('k', "Comment", "COMMENT", null)),
            "%j|%l");

    private static Layout<String> letters(String format) {
        return COLUMNS.byLetters(format, unknown -> fail("unknown letter " + unknown));
    }

    private static Layout<String> names(String format) {
        return COLUMNS.byNames(format, unknown -> fail("unknown name " + unknown));
    }

    @Property(seed = SEED)
    void aWidthPadsAndCutsAsPrintfDoes(
            @ForAll @CharRange(from = ' ', to = '~') String value,
            @ForAll @IntRange(min = 1, max = 40) int width,
            @ForAll boolean right) {
        String printf = "[%" + (right ? "" : "-") + width + "." + width + "s]\n";
        Layout<String> layout = letters("[%" + (right ? "." : "") + width + "j]");
        assertEquals(printf.formatted(value), layout.line(value));
        assertEquals(printf.formatted("NAME"), layout.header());
    }

    @Property(seed = SEED)
    void aWidthCountsBytesWhateverTheyAre(
            @ForAll @Size(max = 30) byte[] value, @ForAll @IntRange(min = 1, max = 40) int width) {
        byte[] expected = Arrays.copyOf(value, width + 1);
        Arrays.fill(expected, Math.min(value.length, width), width, (byte) ' ');
        expected[width] = '\n';
        assertArrayEquals(expected, Text.encode(letters("%" + width + "j").line(Text.decode(value))));
    }

    @Property(seed = SEED)
    void aNameMeansWhatItsLetterDoes(
            @ForAll String value,
            @ForAll @IntRange(max = 40) int width,
            @ForAll boolean right,
            @ForAll @Chars({'|', ' ', ':', 'x', '.'}) @StringLength(max = 4) String suffix) {
        String size = (right ? "." : "") + width;
        assertEquals(
                letters("%" + size + "j" + suffix + "%20l").line(value),
                names("nAmE:" + size + suffix + ",size").line(value));
    }

    @Property(seed = SEED)
    void anyTextIsAFormatOfEitherKind(
            @ForAll @Chars({'%', '.', '-', '0', '7', 'j', 'l', '?', ':', ',', 'é'}) @StringLength(max = 6)
                    String format) {
        for (Layout<String> layout : List.of(COLUMNS.byLetters(format, _ -> {}), COLUMNS.byNames(format, _ -> {}))) {
            assertEquals(1, layout.header().lines().count());
            assertEquals(1, layout.line("row").lines().count());
        }
    }

    @Property(seed = SEED)
    void laterKeysSortWhatEarlierOnesLeaveEqual(
            @ForAll List<@CharRange(from = 'a', to = 'c') @StringLength(max = 12) String> rows) {
        Comparator<String> longestFirst =
                Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder());
        assertEquals(
                rows.stream().sorted(longestFirst).toList(),
                rows.stream().sorted(COLUMNS.order("-l,+Name", Map.of())).toList());
    }

    @Test
    void anUnknownLetterIsReportedAndPrintedAsWritten() {
        var unknown = new ArrayList<String>();
        assertEquals(
                "a %.3?x a\n", COLUMNS.byLetters("%j %.3?x %j", unknown::add).line("a"));
        assertEquals(List.of("?"), unknown);
    }

    @Test
    void allStandsForEveryLetter() {
        assertEquals("ab|2\n", letters("%all").line("ab"));
        assertEquals("ab|2\n", names("All").line("ab"));
    }

    @Test
    void aMarkSurvivesTheCutAndAMissingValueIsWholeOrBlank() {
        assertEquals("ab*|     |(null)\n", letters("%3P|%5k|%6k").line("abcdef"));
    }

    @Test
    void anAbsurdWidthIsRefusedBeforeAnythingIsPadded() {
        assertEquals(
                Code.OVER_LIMIT,
                assertThrows(Refused.class, () -> letters("%99999999999999999999j"))
                        .code());
        assertEquals(
                Code.OVER_LIMIT,
                assertThrows(Refused.class, () -> letters("%999999j".repeat(2))).code());
    }
}
