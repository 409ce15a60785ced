package sluice.cli.client;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import sluice.cli.terminal.CallerEvent;
import sluice.cli.terminal.CallerFileException;
import sluice.cli.terminal.CallerGone;
import sluice.cli.terminal.Invocation;
import sluice.cli.terminal.Terminal;
import sluice.model.fields.FieldReader;
import sluice.model.fields.FieldWriter;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Text;

/**
 * The terminal of a connected client. Reading and writing files sends no batch, so a command that has only warned so
 * far can still be run again after a restart.
 */
public final class RemoteTerminal implements Terminal {
    private final Invocation invocation;
    private final Map<String, String> remembered;
    private final Conversation client;
    private final Batches batches;

    RemoteTerminal(Request request, Conversation client) {
        this.invocation = request.invocation();
        this.remembered = new ConcurrentHashMap<>(request.remembered());
        this.client = client;
        this.batches = new Batches(client);
    }

    @Override
    public Invocation invocation() {
        return invocation;
    }

    @Override
    public void out(String text) {
        write(Descriptor.OUT, Text.encode(text));
    }

    @Override
    public void err(String text) {
        write(Descriptor.ERR, Text.encode(text));
    }

    @Override
    public void write(Descriptor to, byte[] bytes) {
        batches.write(to == Descriptor.OUT ? Protocol.ENTRY_OUT : Protocol.ENTRY_ERR, bytes);
    }

    @Override
    public void flush() {
        batches.flush();
    }

    @Override
    public void atomically(Runnable writes) {
        batches.atomically(writes);
    }

    @Override
    public void remember(String key, String value) {
        remembered.put(key, value);
        batches.remember(key, value);
    }

    @Override
    public Optional<String> recall(String key) {
        return Optional.ofNullable(remembered.get(key));
    }

    @Override
    public byte[] readFile(String path, long offset, int maxBytes) throws CallerFileException {
        return readPieces(Protocol.READ_FILE, () -> new FieldWriter().text(path), offset, maxBytes);
    }

    @Override
    public FileFacts stat(String path) throws CallerFileException {
        FieldReader reply = client.call(Protocol.STAT, new FieldWriter().text(path));
        return new FileFacts(reply.u64(), reply.u32(), reply.flag(), instant(reply), instant(reply));
    }

    @Override
    public void writeFile(String path, byte[] bytes, WriteMode how, int mode) throws CallerFileException {
        int offset = 0;
        do {
            int length = Math.min(Protocol.MAX_PIECE_BYTES, bytes.length - offset);
            var fields = new FieldWriter()
                    .text(path)
                    .flag(how == WriteMode.APPEND || offset > 0)
                    .u32(mode);
            client.call(Protocol.WRITE_FILE, fields.bytes(bytes, offset, length));
            offset += length;
        } while (offset < bytes.length);
    }

    @Override
    public byte[] readAllInput(int maxBytes) {
        try {
            return readPieces(Protocol.READ_ALL_INPUT, FieldWriter::new, 0, maxBytes);
        } catch (CallerFileException e) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "Standard input cannot be read: " + e.getMessage() + ".",
                    "Redirect it from a file or a pipe.");
        }
    }

    @Override
    public void requestInput(long offset) {
        client.tell(Protocol.REQUEST_INPUT, new FieldWriter().u64(offset));
    }

    @Override
    public void catchSignals(Set<Integer> signals) {
        var fields = new FieldWriter().u32(signals.size());
        signals.forEach(fields::u32);
        client.await(Protocol.CATCH_SIGNALS, fields);
    }

    @Override
    public void enterRawMode() {
        flush();
        client.tell(Protocol.RAW_MODE, new FieldWriter());
    }

    @Override
    public void spawn(int number, List<String> command, Map<String, String> environment, String directory)
            throws CallerFileException {
        flush();
        List<String> entries = environment.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + variable.getValue())
                .toList();
        client.call(
                Protocol.SPAWN,
                new FieldWriter().u32(number).texts(command).texts(entries).text(directory));
    }

    @Override
    public void quit(int status) {
        client.tell(Protocol.QUIT, new FieldWriter().u32(status));
    }

    @Override
    public void signalChild(int signal) {
        client.tell(Protocol.SIGNAL_CHILD, new FieldWriter().u32(signal));
    }

    @Override
    public void listen(Consumer<CallerEvent> listener) {
        client.listen(listener);
    }

    void exit(int status) {
        batches.exit(status);
    }

    /** Whether its command can carry on with another daemon. */
    boolean isResumable() {
        return !remembered.isEmpty();
    }

    /** The same, for a command that waits for its controller. Throws {@link CallerGone} if it need wait no longer. */
    public boolean checkResumable() {
        client.startReading();
        client.checkOpen();
        return isResumable();
    }

    private byte[] readPieces(int type, Supplier<FieldWriter> source, long offset, int maxBytes)
            throws CallerFileException {
        var all = new ByteArrayOutputStream();
        while (true) {
            int wanted = Math.min(Protocol.MAX_PIECE_BYTES, maxBytes - all.size());
            byte[] piece = client.call(
                            type, source.get().u64(offset + all.size()).u32(wanted))
                    .bytes();
            all.writeBytes(piece);
            if (piece.length < wanted || all.size() >= maxBytes) return all.toByteArray();
        }
    }

    private static Instant instant(FieldReader reply) {
        return Instant.ofEpochSecond(reply.u64(), reply.u32());
    }
}
