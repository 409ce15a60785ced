package sluice.model.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;

/**
 * Arguments, paths and variables are bytes on Linux, and need not be UTF-8. Each byte that is not becomes the lone
 * surrogate U+DC80 to U+DCFF, which valid text never holds, so {@code encode(decode(bytes))} is always {@code bytes}.
 */
public final class Text {
    private static final char ESCAPE_BASE = '\uDC00';
    private static final char REPLACEMENT = '\uFFFD';

    private Text() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String plain = new String(bytes, offset, length, UTF_8);
        if (plain.indexOf(REPLACEMENT) < 0) return plain;
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
        while (decoder.decode(in, out, true).isError()) out.put((char) (ESCAPE_BASE + Byte.toUnsignedInt(in.get())));
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        byte[] plain = text.getBytes(UTF_8);
        int escape = hasSubstitute(plain) ? nextEscape(text, 0) : -1;
        if (escape < 0) return plain;
        var out = new ByteArrayOutputStream(text.length());
        int start = 0;
        for (; escape >= 0; escape = nextEscape(text, start)) {
            out.writeBytes(text.substring(start, escape).getBytes(UTF_8));
            out.write(text.charAt(escape) - ESCAPE_BASE);
            start = escape + 1;
        }
        out.writeBytes(text.substring(start).getBytes(UTF_8));
        return out.toByteArray();
    }

    /** The parts between separators, empty ones left out. */
    public static List<String> split(String text, char separator) {
        var parts = new ArrayList<String>();
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf(separator, start);
            if (end < 0) end = text.length();
            if (end > start) parts.add(text.substring(start, end));
            start = end + 1;
        }
        return List.copyOf(parts);
    }

    /** The JDK writes a lone surrogate as a question mark, and bytes are quicker to search than characters. */
    private static boolean hasSubstitute(byte[] encoded) {
        for (byte each : encoded) if (each == '?') return true;
        return false;
    }

    private static int nextEscape(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= '\uDC80' && c <= '\uDCFF' && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) return i;
        }
        return -1;
    }
}
