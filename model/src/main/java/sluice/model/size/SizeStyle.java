package sluice.model.size;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Which unit a size is printed in. Zero has no unit, a whole number no decimals, and anything else two. */
public final class SizeStyle {
    /** The default: a larger unit only where whole or half units of it lose nothing (2000M, 2G, 1.50G). */
    public static final SizeStyle EXACT = new SizeStyle(Rule.EXACT, SizeUnit.BYTE);

    /** The largest unit that the size exceeds (1.95G). */
    public static final SizeStyle ROUNDED = new SizeStyle(Rule.ROUNDED, SizeUnit.BYTE);

    /** --noconvert: the unit that the size is kept in. */
    public static final SizeStyle UNCONVERTED = new SizeStyle(Rule.UNCONVERTED, SizeUnit.BYTE);

    private static final List<SizeUnit> UNITS = List.of(SizeUnit.values());

    private enum Rule {
        EXACT,
        ROUNDED,
        UNCONVERTED,
        FIXED
    }

    private final Rule rule;
    private final SizeUnit fixedUnit;

    private SizeStyle(Rule rule, SizeUnit fixedUnit) {
        this.rule = rule;
        this.fixedUnit = fixedUnit;
    }

    /** --units: always this unit. */
    public static SizeStyle in(SizeUnit unit) {
        return new SizeStyle(Rule.FIXED, unit);
    }

    public String formatMiB(long mib) {
        return format((double) mib, SizeUnit.MIB);
    }

    /** For measured figures such as MaxRSS, and for plain counts that Slurm gives a suffix. */
    public String formatBytes(long bytes) {
        return format((double) bytes, SizeUnit.BYTE);
    }

    public String format(double amount, SizeUnit unit) {
        if (amount < 1) return "0";
        SizeUnit shown = rule == Rule.FIXED ? fixedUnit : unit;
        double value = amount * unit.bytes() / shown.bytes();
        while (shown != SizeUnit.PIB && wantsLargerUnit(value)) {
            shown = UNITS.get(UNITS.indexOf(shown) + 1);
            value /= SizeUnit.STEP;
        }
        if (value == Math.rint(value)) return (long) value + shown.letter();
        return new BigDecimal(value).setScale(2, RoundingMode.HALF_EVEN).toPlainString() + shown.letter();
    }

    private boolean wantsLargerUnit(double value) {
        return switch (rule) {
            case EXACT -> value >= SizeUnit.STEP && (long) value % (SizeUnit.STEP / 2) == 0;
            case ROUNDED -> value > SizeUnit.STEP;
            case UNCONVERTED, FIXED -> false;
        };
    }
}
