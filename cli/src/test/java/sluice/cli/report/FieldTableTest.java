package sluice.cli.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.cli.command.Exit;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

class FieldTableTest {
    private static final FieldTable<String> TABLE = new FieldTable<>(List.of(
            Field.blank("JobID", -12),
            Field.blank("JobIDRaw", -12),
            Field.blank("JobName", 10),
            Field.blank("State", 10)));

    @Test
    void aShortNameInAnyCaseMeansTheFirstFieldThatItFits() {
        assertEquals(
                List.of("JobID", "JobIDRaw", "JobName", "State"),
                TABLE.select("job,JOBIDR, jobn,,s").stream().map(Field::name).toList());
    }

    @Property(seed = "7")
    void aWidthIsKeptWithItsSign(@ForAll @IntRange(min = -FieldTable.MAX_WIDTH, max = FieldTable.MAX_WIDTH) int width) {
        assertEquals(width, TABLE.select("state%" + width).getFirst().width());
    }

    @Test
    void anAbsurdWidthIsRefusedBeforeAnythingIsPadded() {
        Refused refused = assertThrows(Refused.class, () -> TABLE.select("state%99999999999999999999"));
        assertEquals(Code.OVER_LIMIT, refused.code());
    }

    @Test
    void anUnknownNameIsQuotedWithoutItsWidth() {
        Exit exit = assertThrows(Exit.class, () -> TABLE.select("state,status%5"));
        assertEquals("Invalid field requested: \"status\"", exit.getMessage());
    }
}
