package sluice.model.signal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;

class SignalsTest {
    @Test
    void namesAndNumbersAreRead() {
        assertEquals(Signals.USR1, Signals.parse("sigusr1"));
        assertEquals(Signals.WINCH, Signals.parse("WINCH"));
        assertEquals("Killed", Signals.describe(Signals.parse("9")));
        assertRefused(Code.BAD_VALUE, Signals::parse, "", "0", "65", "SIG", "NOPE");
    }

    @Test
    void aWarningComesAMinuteEarlyUnlessItSaysOtherwise() {
        assertEquals(new WarningSignal(Signals.USR1, 60, false), WarningSignal.parse("USR1"));
        assertEquals(new WarningSignal(Signals.TERM, 5, true), WarningSignal.parse("Rb:15@5"));
        assertRefused(Code.BAD_VALUE, WarningSignal::parse, "B:R:10", "USR1@65536", "USR1@soon", "@5");
    }

    @Property(seed = "1")
    void everyWarningReadsBack(
            @ForAll @IntRange(min = 1, max = 64) int signal,
            @ForAll @IntRange(min = 0, max = 65_535) int seconds,
            @ForAll boolean batchOnly) {
        var warning = new WarningSignal(signal, seconds, batchOnly);
        assertEquals(warning, WarningSignal.parse(warning.toString()));
    }
}
