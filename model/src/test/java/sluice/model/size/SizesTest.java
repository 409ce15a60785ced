package sluice.model.size;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static sluice.model.Grammars.assertRefused;
import static sluice.model.Grammars.assertTable;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import sluice.model.refusal.Code;

class SizesTest {
    @Test
    void memoryIsReadAndPrintedAsInSqueue() {
        assertTable(text -> Sizes.formatMiB(Sizes.parseMiB(text)), """
                0 => 0
                500 => 500M
                1024 => 1G
                1025 => 1025M
                1536 => 1.50G
                2000 => 2000M
                1500K => 2M
                1gb => 1G
                4096MB => 4G
                1t => 1T
                """);
    }

    @Test
    void fractionsAndAbsurdSizesAreRefused() {
        assertRefused(Code.BAD_VALUE, Sizes::parseMiB, "", "1.5G", "lots", "4X", "2GiB", "-1");
        assertRefused(Code.OVER_LIMIT, Sizes::parseMiB, "9999999999T", "99999999999999999999K");
    }

    @Test
    void aStyleChoosesTheUnit() {
        assertEquals("1.46G", SizeStyle.in(SizeUnit.parse("g")).formatMiB(1500));
        assertEquals("2048M", SizeStyle.UNCONVERTED.formatMiB(2048));
        assertEquals("1.95G", SizeStyle.ROUNDED.formatMiB(2000));
        assertEquals("1204K", SizeStyle.EXACT.formatBytes(1204 * 1024));
    }

    @Property(seed = "1")
    void aSizeInAnyUnitIsTheSameSize(@ForAll @IntRange(min = 0, max = 100_000) int gib) {
        long mib = gib * 1024L;
        assertEquals(mib, Sizes.parseMiB(gib + "G"));
        assertEquals(mib, Sizes.parseMiB(SizeStyle.in(SizeUnit.KIB).formatMiB(mib)));
        assertEquals(mib, Sizes.parseCount(gib + "k"));
    }
}
