package sluice.fabric.graph;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** The 64-bit name that a maker gives to a device or a port. */
public record Guid(long value) implements Comparable<Guid> {
    /** That of a port which has not told its own. */
    public static final Guid UNKNOWN = new Guid(0);

    private static final Pattern HEX = Pattern.compile("(0[xX])?\\p{XDigit}{1,16}|\\p{XDigit}{4}(:\\p{XDigit}{4}){3}");

    /** Reads hexadecimal digits, with or without 0x, or in the four groups that sysfs prints. */
    public static Optional<Guid> parse(String text) {
        if (!HEX.matcher(text).matches()) return Optional.empty();
        return Optional.of(new Guid(Long.parseUnsignedLong(text.replaceAll("^0[xX]|:", ""), 16)));
    }

    /** The 16 hexadecimal digits alone. */
    public String digits() {
        return HexFormat.of().toHexDigits(value);
    }

    @Override
    public int compareTo(Guid other) {
        return Long.compareUnsigned(value, other.value);
    }

    @Override
    public String toString() {
        return "0x" + digits();
    }
}
