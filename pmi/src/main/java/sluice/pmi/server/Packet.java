package sluice.pmi.server;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Texts on their way to the engine of another node, each after its length. */
final class Packet {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Packet add(String... texts) {
        for (String text : texts) {
            bytes.writeBytes(ByteBuffer.allocate(Character.BYTES)
                    .putChar((char) text.length())
                    .array());
            bytes.writeBytes(text.getBytes(StandardCharsets.ISO_8859_1));
        }
        return this;
    }

    int sizeBytes() {
        return bytes.size();
    }

    /** Leaves it empty. */
    byte[] take() {
        byte[] taken = bytes.toByteArray();
        bytes.reset();
        return taken;
    }

    static List<String> texts(byte[] packet) {
        List<String> texts = new ArrayList<>();
        for (var rest = ByteBuffer.wrap(packet); rest.hasRemaining(); ) {
            byte[] text = new byte[rest.getChar()];
            rest.get(text);
            texts.add(new String(text, StandardCharsets.ISO_8859_1));
        }
        return texts;
    }
}
