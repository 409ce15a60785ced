package sluice.wire.trust;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.zip.CRC32;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Bytes;
import sluice.wire.codec.Form;

/**
 * Lets machines join. The controller keeps no record of it: {@code secret} is a MAC of the terms. As text it ends in a
 * checksum, which tells a token that was copied badly from one that is wrong.
 */
public record Token(Token.Terms terms, Bytes secret) {
    private static final String PREFIX = "sluice1.";
    private static final Form<Token> FORM = Form.of(Token.class);

    /** {@code authority} is the SHA-256 of the authority's key, by which a node knows the controller. */
    public record Terms(Bytes authority, Instant issued, Instant expires, boolean administrator, boolean computeOnly) {}

    public static Token parse(String text) {
        String token = text.strip();
        if (!token.startsWith(PREFIX)) throw mangled("does not begin with " + PREFIX);
        byte[] all;
        try {
            all = Base64.getUrlDecoder().decode(token.substring(PREFIX.length()));
        } catch (IllegalArgumentException notBase64) {
            throw mangled("is incomplete or mistyped");
        }
        byte[] content = Arrays.copyOf(all, Math.max(0, all.length - Integer.BYTES));
        if (!format(content).equals(token)) throw mangled("is incomplete or mistyped");
        try {
            return FORM.decode(content);
        } catch (RuntimeException foreign) {
            throw mangled("is of another version of Sluice");
        }
    }

    public String format() {
        return format(FORM.encode(this));
    }

    String authority() {
        return HexFormat.of().formatHex(terms.authority().array());
    }

    private static String format(byte[] content) {
        var checksum = new CRC32();
        checksum.update(content);
        var all = ByteBuffer.allocate(content.length + Integer.BYTES);
        all.put(content).putInt((int) checksum.getValue());
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(all.array());
    }

    private static Refused mangled(String how) {
        return new Refused(
                Code.BAD_VALUE, "That is not a valid token: it " + how + ".", "Copy all that `sluice token` prints.");
    }
}
