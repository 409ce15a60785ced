package sluice.model.time;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;

class DurationsTest {
    @Test
    void limitsAreReadAndPrintedAsInSqueue() {
        assertTable(text -> Durations.compact(TimeLimit.parse(text)), """
                90 => 1:30:00
                0:1 => 1:00
                1:90 => 3:00
                1:02:03 => 1:03:00
                1- => 1-00:00:00
                1-25 => 2-01:00:00
                1-2:3 => 1-02:03:00
                1-2:3:4 => 1-02:04:00
                0 => UNLIMITED
                0:0 => UNLIMITED
                -1 => UNLIMITED
                infinite => UNLIMITED
                Unlimited => UNLIMITED
                """);
    }

    @Test
    void otherSpellingsAreRefused() {
        assertRefused(
                Code.BAD_VALUE, TimeLimit::parse, "", "1h", "1.5", "1:2:3:4", "1:", ":5", "1::2", " 5", "1-1-1", "+5");
        assertRefused(Code.OVER_LIMIT, TimeLimit::parse, "2147483647", "99999999999999999999-0");
    }

    @Test
    void cpuTimeShowsMillisecondsUnderAnHour() {
        assertEquals("00:00:00", Durations.cpuTime(Duration.ZERO));
        assertEquals("01:01.005", Durations.cpuTime(Duration.ofMillis(61_005)));
        assertEquals("01:00:00", Durations.cpuTime(Duration.ofMillis(3_600_500)));
    }

    @Property(seed = "1")
    void bothPrintedFormsReadBack(@ForAll @IntRange(min = 0, max = 400_000) int seconds) {
        Duration duration = Duration.ofSeconds(seconds);
        assertEquals(duration, Durations.parse(Durations.compact(duration)));
        assertEquals(duration, Durations.parse(Durations.padded(duration)));
    }

    @Property(seed = "2")
    void everyLimitReadsBack(@ForAll @IntRange(min = 1) int minutes) {
        assertEquals(new TimeLimit(minutes), TimeLimit.parse(Durations.padded(new TimeLimit(minutes))));
    }
}
