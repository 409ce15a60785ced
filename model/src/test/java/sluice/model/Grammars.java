package sluice.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** What the tests of every grammar share. */
public final class Grammars {
    private static final List<String> AWKWARD = List.of(
            "0",
            "1",
            "7",
            "12",
            "2147483647",
            "9223372036854775807",
            "99999999999999999999",
            " ",
            "\n",
            "\0",
            "é",
            "\u0663",
            "\uDC80");

    private Grammars() {}

    /** Random sequences of a grammar's own pieces, which get much deeper into a parser than random characters do. */
    public static Arbitrary<String> textOf(String... pieces) {
        return Arbitraries.oneOf(Arbitraries.of(pieces), Arbitraries.of(pieces), Arbitraries.of(AWKWARD))
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    /** Any other exception fails the test. */
    public static void assertReadOrExplained(Function<String, ?> parser, String text) {
        try {
            assertNotNull(parser.apply(text));
        } catch (Refused refused) {
            assertFalse(refused.refusal().cause().isEmpty());
            assertFalse(refused.refusal().remedy().isEmpty());
        }
    }

    public static void assertRefused(Code code, Function<String, ?> parser, String... texts) {
        for (String text : texts) {
            assertEquals(
                    code,
                    assertThrows(Refused.class, () -> assertNotNull(parser.apply(text)), text)
                            .code(),
                    text);
        }
    }

    /** Each line of the table is {@code input => expected}. */
    public static void assertTable(Function<String, ?> function, String table) {
        table.lines().forEach(line -> {
            int arrow = line.indexOf(" => ");
            String input = line.substring(0, arrow);
            assertEquals(line.substring(arrow + " => ".length()), String.valueOf(function.apply(input)), input);
        });
    }
}
