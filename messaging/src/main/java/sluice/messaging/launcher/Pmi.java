package sluice.messaging.launcher;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;

/** A client of PMI-1.1, which Sluice, Slurm's pmi2 plugin and MPICH's Hydra all serve. No error repeats a value. */
final class Pmi implements Launcher {
    private static final int MAX_LINE_BYTES = 4096;

    private final ByteChannel channel;
    private final ByteBuffer unread = ByteBuffer.allocate(MAX_LINE_BYTES).flip();
    private int rank;
    private int size;
    private String space = "";

    private Pmi(ByteChannel channel) {
        this.channel = channel;
    }

    static Launcher inherited(Map<String, String> environment) throws IOException {
        return new Pmi(new InheritedSocket(number(environment, "PMI_FD")))
                .begin(number(environment, "PMI_RANK"), number(environment, "PMI_SIZE"));
    }

    static Launcher dialled(Map<String, String> environment) throws IOException {
        String place = environment.getOrDefault("PMI_PORT", "");
        int colon = place.lastIndexOf(':');
        int port = number(Map.of("PMI_PORT", place.substring(colon + 1)), "PMI_PORT");
        int id = number(environment, "PMI_ID");
        var channel = SocketChannel.open();
        try {
            channel.connect(new InetSocketAddress(place.substring(0, Math.max(0, colon)), port));
            var pmi = new Pmi(channel);
            pmi.ask("initack pmiid=" + id, "initack");
            Map<String, String> settings = new HashMap<>();
            while (!settings.containsKey("debug")) settings.putAll(pmi.hear("set"));
            return pmi.begin(number(settings, "rank"), number(settings, "size"));
        } catch (IOException | IllegalArgumentException failure) {
            channel.close();
            throw new IOException("cannot use PMI_PORT=" + place + ": " + failure, failure);
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void put(String key, String value) throws IOException {
        ask("put kvsname=" + space + " key=" + key + "-" + rank + " value=" + value, "put_result");
    }

    @Override
    public void fence() throws IOException {
        ask("barrier_in", "barrier_out");
    }

    @Override
    public String get(int owner, String key) throws IOException {
        return field(ask("get kvsname=" + space + " key=" + key + "-" + owner, "get_result"), "value");
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            ask("finalize", "finalize_ack");
        }
    }

    private Pmi begin(int givenRank, int givenSize) throws IOException {
        if (givenRank >= givenSize) throw new IOException("there is no rank %d of %d".formatted(givenRank, givenSize));
        rank = givenRank;
        size = givenSize;
        ask("init pmi_version=1 pmi_subversion=1", "response_to_init");
        space = field(ask("get_my_kvsname", "my_kvsname"), "kvsname");
        return this;
    }

    private Map<String, String> ask(String request, String reply) throws IOException {
        ByteBuffer bytes = US_ASCII.encode("cmd=" + request + "\n");
        while (bytes.hasRemaining()) channel.write(bytes);
        return hear(reply);
    }

    private Map<String, String> hear(String reply) throws IOException {
        Map<String, String> fields = new HashMap<>();
        for (String word : line().split(" ", -1)) {
            int equals = word.indexOf('=');
            if (equals > 0) fields.put(word.substring(0, equals), word.substring(equals + 1));
        }
        if (reply.equals(fields.get("cmd")) && fields.getOrDefault("rc", "0").equals("0")) return fields;
        throw new IOException("the launcher gave no good %s (%s)"
                .formatted(reply, fields.getOrDefault("msg", "it does not say why")));
    }

    private String line() throws IOException {
        var line = new StringBuilder();
        while (line.length() < MAX_LINE_BYTES) {
            if (!unread.hasRemaining()) {
                if (channel.read(unread.clear()) < 0) throw new IOException("the launcher hung up");
                unread.flip();
            }
            char next = (char) unread.get();
            if (next == '\n') return line.toString();
            line.append(next);
        }
        throw new IOException("the launcher sent a line of more than " + MAX_LINE_BYTES + " bytes");
    }

    private static String field(Map<String, String> fields, String name) throws IOException {
        String value = fields.get(name);
        if (value == null) throw new IOException("the launcher gave no " + name);
        return value;
    }

    private static int number(Map<String, String> fields, String name) throws IOException {
        String value = field(fields, name);
        if (!value.matches("[0-9]{1,9}")) throw new IOException(name + " is '" + value + "', which is no number");
        return Integer.parseInt(value);
    }
}
