package sluice.cli.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import sluice.cli.command.OptionTable.Operands;
import sluice.model.refusal.Refused;

class OptionTableTest {
    private static final OptionTable<List<String>> TABLE = new OptionTable<>(
            "tool",
            "tool [OPTIONS]\nDoes things.",
            255,
            List.of(
                    Option.<List<String>>flag('a', "all", "everything", seen -> seen.add("all"))
                            .variable("TOOL_ALL"),
                    Option.flag('h', "noheader", "no header", seen -> seen.add("noheader")),
                    Option.<List<String>>value(
                                    'o', "format", "TEXT", "the format", (seen, text) -> seen.add("format=" + text))
                            .alias("form")
                            .variable("TOOL_FORMAT"),
                    Option.value(
                            Option.NO_LETTER,
                            "format-long",
                            "TEXT",
                            "the long format",
                            (seen, text) -> seen.add("long=" + text)),
                    Option.optionalValue('I', "immediate", "N", "hurry", (seen, text) -> seen.add("immediate=" + text)),
                    Option.harmless(Option.NO_LETTER, "tune", Option.Argument.REQUIRED, "there is nothing to tune"),
                    Option.unsupported(Option.NO_LETTER, "warp", Option.Argument.NONE, "there is no drive")));

    private static List<String> read(Operands mode, String... arguments) {
        OptionTable.Scanned<List<String>> scanned = TABLE.scan(List.of(arguments), mode);
        var seen = new ArrayList<String>();
        scanned.options().forEach(given -> given.applyTo(seen));
        seen.addAll(scanned.operands());
        return seen;
    }

    private static List<String> read(String... arguments) {
        return read(Operands.ANYWHERE, arguments);
    }

    private static String lastWords(String... arguments) {
        return String.valueOf(assertThrows(Exit.class, () -> read(arguments)).getMessage());
    }

    private static List<String> valuesOf(Map<String, String> environment) {
        return TABLE.fromVariables(environment).stream()
                .map(given -> given.option().name())
                .toList();
    }

    @Test
    void aValueMayBeAttachedSeparateOrTheEndOfABundle() {
        assertEquals(
                List.of("format=x", "format=y", "format=", "format=-a"),
                read("-ox", "--format", "y", "--format=", "-o", "-a"));
        assertEquals(List.of("all", "noheader", "format= %F"), read("-aho %F"));
    }

    @Test
    void anOptionalValueCountsOnlyWhenAttached() {
        assertEquals(
                List.of("immediate=5", "immediate=", "immediate=", "6", "7"),
                read("-I5", "-I", "6", "--immediate", "7"));
    }

    @Test
    void aNameMayBeShortenedUntilItIsAmbiguous() {
        assertEquals(List.of("noheader", "format=x", "long=y"), read("--no", "--form=x", "--format-=y"));
        assertTrue(lastWords("--for=x").startsWith("tool: option '--for=x' is ambiguous; possibilities:"));
    }

    @Test
    void operandsEndTheOptionsOnlyWhereTheCommandSaysSo() {
        assertEquals(List.of("all", "script", "-"), read("script", "-a", "-"));
        assertEquals(List.of("script", "-a"), read(Operands.LAST, "script", "-a"));
        assertEquals(List.of("-a"), read("--", "-a"));
    }

    @Test
    void misuseIsWordedAsGetoptWordsIt() {
        String advice = "\nTry \"tool --help\" for more information";
        assertEquals("tool: unrecognized option '--nope=1'" + advice, lastWords("--nope=1"));
        assertEquals("tool: invalid option -- 'z'" + advice, lastWords("-az"));
        assertEquals("tool: option '--format' requires an argument" + advice, lastWords("--format"));
        assertEquals("tool: option requires an argument -- 'o'" + advice, lastWords("-o"));
        assertEquals("tool: option '--all' doesn't allow an argument" + advice, lastWords("--all=1"));
    }

    @Test
    void aHarmlessOptionTakesItsValueAndAnUnsupportedOneIsRefusedByName() {
        assertEquals(List.of(), read("--tune", "3"));
        assertTrue(assertThrows(Refused.class, () -> read("--warp"))
                .refusal()
                .cause()
                .startsWith("--warp is not supported"));
    }

    @Test
    void aVariableStandsForItsOptionUnlessItTurnsItOff() {
        assertEquals(List.of("all", "format"), valuesOf(Map.of("TOOL_ALL", "", "TOOL_FORMAT", "x")));
        assertEquals(List.of(), valuesOf(Map.of("TOOL_ALL", "0", "TOOL_FORMAT", "")));
    }

    @Test
    void helpListsWhatIsAcceptedAndLeavesATakenLetterAlone() {
        String help = lastWords("--help");
        assertTrue(help.contains("-o, --format=TEXT") && help.contains("--tune"), help);
        assertFalse(help.contains("--warp") || help.contains("-h, --help"), help);
        assertEquals("slurm 24.05.0\n", lastWords("-V"));
    }

    @Test
    void twoOptionsCannotShareALetter() {
        List<Option<String>> rows = List.of(Option.flag('a', "one", "", _ -> {}), Option.flag('a', "two", "", _ -> {}));
        assertThrows(IllegalArgumentException.class, () -> new OptionTable<>("tool", "tool", 1, rows));
    }
}
