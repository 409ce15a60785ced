package sluice.model.blob;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

/** Content with its id. Only this class makes the pair, so nobody can claim content by naming its hash. */
public final class Blob {
    /** The largest script, and the largest environment. */
    public static final int MAX_BYTES = 4 * 1024 * 1024;

    /** Cloning it is quicker than looking the algorithm up. */
    private static final MessageDigest UNUSED_DIGEST = newDigest();

    private final Bytes content;
    private final BlobId id;

    public Blob(Bytes content) {
        this.content = content;
        try {
            id = new BlobId(HexFormat.of().formatHex(((MessageDigest) UNUSED_DIGEST.clone()).digest(content.array())));
        } catch (CloneNotSupportedException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Variables as Linux keeps them: {@code NAME=value}, each ended by a NUL. */
    public static Blob ofEnvironment(Map<String, String> variables) {
        var text = new StringBuilder();
        variables.forEach(
                (name, value) -> text.append(name).append('=').append(value).append('\0'));
        return new Blob(Bytes.of(text.toString()));
    }

    /** The reverse of {@link #ofEnvironment}, in a new map that keeps the order. */
    public static Map<String, String> environmentOf(Bytes content) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : Text.split(content.text(), '\0')) {
            int equals = entry.indexOf('=');
            if (equals > 0) variables.put(entry.substring(0, equals), entry.substring(equals + 1));
        }
        return variables;
    }

    public BlobId id() {
        return id;
    }

    public Bytes content() {
        return content;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Blob that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }
}
