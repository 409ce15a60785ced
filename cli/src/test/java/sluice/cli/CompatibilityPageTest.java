package sluice.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import sluice.cli.command.Option;
import sluice.cli.command.OptionTable;
import sluice.cli.command.UserCommand;

/** Keeps the tables of docs/compatibility.md equal to the commands' option tables. {@code -Dregenerate} rewrites them. */
class CompatibilityPageTest {
    private static final Path PAGE = Path.of("../docs/compatibility.md");
    private static final String MARK = "<!-- Generated from the option tables. -->\n";
    private static final Set<String> SUBMITTERS = Set.of("sbatch", "salloc", "srun");
    private static final Set<String> EVERYWHERE = Set.of("help", "usage", "version");

    /** What the page says of an option. An honoured one needs no reason. */
    private record Row(String names, Option.Support support, String reason) {
        static Row of(Option<?> option) {
            String letter = option.letter() == Option.NO_LETTER ? "" : "-" + option.letter() + "/";
            boolean honoured = option.support() == Option.Support.HONOURED;
            return new Row(
                    "`" + letter + "--" + option.name() + "`", option.support(), honoured ? "" : option.description());
        }
    }

    @Test
    void thePageListsEveryOptionAsItsTableHasIt() throws IOException {
        String page = Files.readString(PAGE);
        assertTrue(page.contains(MARK), PAGE + " has lost the line " + MARK);
        String fresh = page.substring(0, page.indexOf(MARK)) + MARK + tables();
        if (System.getProperty("regenerate") != null) Files.writeString(PAGE, fresh);
        assertEquals(
                fresh,
                Files.readString(PAGE),
                "docs/compatibility.md is stale; its section Options says how to regenerate it");
    }

    private static String tables() {
        List<OptionTable<?>> tables = Commands.all().stream()
                .<OptionTable<?>>map(UserCommand::options)
                .toList();
        List<List<Row>> submitters = tables.stream()
                .filter(table -> SUBMITTERS.contains(table.command()))
                .map(CompatibilityPageTest::rows)
                .toList();
        List<Row> shared = submitters.getFirst().stream()
                .filter(row -> submitters.stream().allMatch(rows -> rows.contains(row)))
                .toList();
        var text = new StringBuilder(section("sbatch, salloc and srun", shared));
        for (OptionTable<?> table : tables) {
            boolean shares = SUBMITTERS.contains(table.command());
            List<Row> own = rows(table).stream()
                    .filter(row -> !shares || !shared.contains(row))
                    .toList();
            if (own.isEmpty()) continue;
            text.append(section(table.command() + (shares ? ", besides the shared options" : ""), own));
            String variables = table.options().stream()
                    .flatMap(option -> option.variables().stream())
                    .sorted()
                    .collect(Collectors.joining(" "));
            if (!variables.isEmpty())
                text.append("| Variables | `").append(variables).append("` | |\n");
        }
        return text.toString();
    }

    private static List<Row> rows(OptionTable<?> table) {
        return table.options().stream()
                .filter(option -> !EVERYWHERE.contains(option.name()))
                .sorted(Comparator.comparing(Option::name))
                .map(Row::of)
                .toList();
    }

    private static String section(String title, List<Row> rows) {
        var text = new StringBuilder("\n### " + title + "\n\n| Status | Options | Why |\n|---|---|---|\n");
        for (Option.Support support : Option.Support.values()) {
            String status = switch (support) {
                case HONOURED -> "Honoured";
                case HARMLESS -> "Accepted";
                case UNSUPPORTED -> "Refused";
            };
            rows.stream()
                    .filter(row -> row.support() == support)
                    .collect(Collectors.groupingBy(
                            Row::reason, LinkedHashMap::new, Collectors.mapping(Row::names, Collectors.joining(" "))))
                    .forEach((reason, names) ->
                            text.append("| %s | %s | %s |\n".formatted(status, names, reason.replace("|", "\\|"))));
        }
        return text.toString();
    }
}
