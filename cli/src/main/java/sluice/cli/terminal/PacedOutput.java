package sluice.cli.terminal;

import java.io.OutputStream;
import java.util.Arrays;
import sluice.model.text.Text;

/** Standard output that waits for the caller after each piece. The last piece leaves with the exit status. */
public final class PacedOutput extends OutputStream {
    private static final int PIECE_BYTES = 256 * 1024;

    private final Terminal terminal;
    private long unsentBytes;

    public PacedOutput(Terminal terminal) {
        this.terminal = terminal;
    }

    public void print(String text) {
        send(Text.encode(text));
    }

    @Override
    public void write(int oneByte) {
        send(new byte[] {(byte) oneByte});
    }

    @Override
    public void write(byte[] bytes) {
        send(bytes);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        send(Arrays.copyOfRange(bytes, offset, offset + length));
    }

    private void send(byte[] bytes) {
        terminal.write(Terminal.Descriptor.OUT, bytes);
        unsentBytes += bytes.length;
        if (unsentBytes < PIECE_BYTES) return;
        terminal.flush();
        unsentBytes = 0;
    }
}
