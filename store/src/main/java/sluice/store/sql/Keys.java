package sluice.store.sql;

import java.util.Arrays;
import sluice.model.blob.Blob;
import sluice.model.text.Bytes;
import sluice.model.text.Text;

/** Makes any text fit for an index. PostgreSQL refuses long keys, and NUL in text, and would fail a whole batch for one. */
final class Keys {
    private static final int MAX_PLAIN_BYTES = 512;

    private Keys() {}

    static byte[] of(String text) {
        byte[] whole = Text.encode(text);
        if (whole.length <= MAX_PLAIN_BYTES) return whole;
        byte[] hash = Text.encode(new Blob(new Bytes(whole)).id().hash());
        byte[] key = Arrays.copyOf(whole, MAX_PLAIN_BYTES + hash.length);
        System.arraycopy(hash, 0, key, MAX_PLAIN_BYTES, hash.length);
        return key;
    }
}
