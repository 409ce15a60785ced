package sluice.pmi.pmix;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.pmi.pmix.Message.Aborted;
import sluice.pmi.pmix.Message.Entered;
import sluice.pmi.pmix.Message.FenceId;
import sluice.pmi.pmix.Message.Fetch;
import sluice.pmi.pmix.Message.Fetched;
import sluice.pmi.pmix.Message.Logged;
import sluice.pmi.pmix.Message.Noted;
import sluice.pmi.pmix.Message.Ping;
import sluice.pmi.pmix.Message.Progress;
import sluice.pmi.pmix.Message.Released;
import sluice.pmi.pmix.Message.Retired;
import sluice.pmi.pmix.Message.Serve;
import sluice.pmi.pmix.Message.Serving;
import sluice.pmi.pmix.Message.UpToDate;

/** A connection between a host and its agent. One thread receives; any may send or close. A broken one has simply ended. */
public final class Wire implements AutoCloseable {
    /** Of the data in one message. */
    static final int MAX_DATA_BYTES = 256 << 20;

    /** More ranks than any step has. */
    private static final int MAX_NUMBERS = 1 << 22;

    /** A message starts with its place in this list. Hosts outlive upgrades, so it only ever grows at its end. */
    private static final List<Class<? extends Message>> TYPES = List.of(
            Serve.class,
            Serving.class,
            Progress.class,
            Noted.class,
            Entered.class,
            Released.class,
            Fetch.class,
            Fetched.class,
            Aborted.class,
            UpToDate.class,
            Ping.class,
            Retired.class,
            Logged.class);

    private final SocketChannel socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    public Wire(SocketChannel socket) {
        this.socket = socket;
        in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(socket)));
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(socket)));
    }

    /** A failure shows as the end of what is received. */
    public synchronized void send(Message message) {
        try {
            out.writeByte(TYPES.indexOf(message.getClass()));
            writeFields(message);
            out.flush();
        } catch (IOException broken) {
            // What the other side sent before it went is still to be read.
        }
    }

    /** Null at the end. */
    public @Nullable Message receive() {
        try {
            return switch (in.readByte()) {
                case 0 -> new Serve(World.decode(readData()), in.readUTF());
                case 1 -> new Serving(in.readInt());
                case 2 -> new Progress(in.readInt(), in.readInt(), in.readInt());
                case 3 -> new Noted(in.readInt());
                case 4 -> new Entered(readFence(), readData(), in.readBoolean());
                case 5 -> new Released(readFence(), readData());
                case 6 -> new Fetch(in.readInt(), in.readInt(), in.readInt());
                case 7 -> new Fetched(in.readInt(), in.readInt(), in.readInt(), readData());
                case 8 -> new Aborted(in.readInt(), in.readInt(), in.readUTF());
                case 9 -> new UpToDate();
                case 10 -> new Ping();
                case 11 -> new Retired(in.readBoolean());
                case 12 -> new Logged(in.readUTF());
                default -> null;
            };
        } catch (IOException broken) {
            return null;
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same.
        }
    }

    private void writeFields(Message message) throws IOException {
        switch (message) {
            case Serve serve -> {
                writeData(serve.world().encode());
                out.writeUTF(serve.claim());
            }
            case Serving serving -> write(serving.port());
            case Progress progress -> write(progress.rank(), progress.joins(), progress.finalizations());
            case Noted noted -> write(noted.rank());
            case Entered entered -> {
                writeFence(entered.fence());
                writeData(entered.data());
                out.writeBoolean(entered.waiting());
            }
            case Released released -> {
                writeFence(released.fence());
                writeData(released.data());
            }
            case Fetch fetch -> write(fetch.asker(), fetch.id(), fetch.rank());
            case Fetched fetched -> {
                write(fetched.asker(), fetched.id(), fetched.status());
                writeData(fetched.data());
            }
            case Aborted aborted -> {
                write(aborted.rank(), aborted.code());
                out.writeUTF(aborted.text());
            }
            case Retired retired -> out.writeBoolean(retired.reusable());
            case Logged logged -> out.writeUTF(logged.text());
            case UpToDate _, Ping _ -> {}
        }
    }

    private void write(int... numbers) throws IOException {
        for (int number : numbers) out.writeInt(number);
    }

    private void writeFence(FenceId fence) throws IOException {
        writeNumbers(out, fence.ranks());
        out.writeInt(fence.sequence());
    }

    private FenceId readFence() throws IOException {
        return new FenceId(readNumbers(in), in.readInt());
    }

    private void writeData(byte[] data) throws IOException {
        out.writeInt(data.length);
        out.write(data);
    }

    private byte[] readData() throws IOException {
        int length = in.readInt();
        if (length < 0 || length > MAX_DATA_BYTES) throw new IOException("a message is over the limit");
        byte[] data = new byte[length];
        in.readFully(data);
        return data;
    }

    static void writeNumbers(DataOutputStream out, List<Integer> numbers) throws IOException {
        out.writeInt(numbers.size());
        for (int number : numbers) out.writeInt(number);
    }

    static List<Integer> readNumbers(DataInputStream in) throws IOException {
        List<Integer> numbers = new ArrayList<>();
        int count = in.readInt();
        if (count > MAX_NUMBERS) throw new IOException("a list is over the limit");
        for (int left = count; left > 0; left--) numbers.add(in.readInt());
        return numbers;
    }
}
