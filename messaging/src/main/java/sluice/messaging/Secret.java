package sluice.messaging;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** What the endpoints of one group have in common. Only its holders can connect to them, or map their memory. */
public final class Secret {
    private static final int BYTES = 32;
    private static final Pattern ENCODED = Pattern.compile("[0-9a-f]{64}");

    private final String encoded;

    private Secret(String encoded) {
        this.encoded = encoded;
    }

    public static Secret random() {
        var bytes = new byte[BYTES];
        new SecureRandom().nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    /** Reads what {@link #encode} gave. Throws IllegalArgumentException for anything else. */
    public static Secret decode(String text) {
        if (!ENCODED.matcher(text).matches()) {
            throw new IllegalArgumentException("a secret is 64 hexadecimal digits: pass what Secret.encode() gave");
        }
        return new Secret(text);
    }

    /** The secret as text, to give to the other tasks. Keep it out of command lines, which every user can read. */
    public String encode() {
        return encoded;
    }

    @Override
    public String toString() {
        return "Secret[hidden]";
    }
}
