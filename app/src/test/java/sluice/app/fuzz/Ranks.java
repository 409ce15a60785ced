package sluice.app.fuzz;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import sluice.pmi.Layout;
import sluice.pmi.server.Effects;
import sluice.pmi.server.PmiServer;

/** The target for PMI-1 and PMI-2: two ranks on one node, whose fences and questions come straight back. */
final class Ranks implements Effects {
    private final PmiServer server = new PmiServer(new Layout("2.0", List.of(0, 0), 0), this);
    private final Queue<Runnable> underWay = new ArrayDeque<>();

    private Ranks() {}

    /** A line's first byte chooses the rank, and the second the framing: 1, 2, none, or x for the rank's end. */
    static void speak(byte[] input) {
        var ranks = new Ranks();
        boolean[] ended = new boolean[2];
        for (String line : new String(input, StandardCharsets.ISO_8859_1).split("\n", -1)) {
            if (line.length() < 2 || ended[line.charAt(0) % 2]) continue;
            int rank = line.charAt(0) % 2;
            String text = line.substring(2);
            switch (line.charAt(1)) {
                case '1' -> ranks.write(rank, text + "\n");
                case '2' -> ranks.write(rank, String.format(Locale.ROOT, "%-6d%s", text.length(), text));
                case 'x' -> {
                    ended[rank] = true;
                    ranks.server.ended(rank);
                }
                default -> ranks.write(rank, text);
            }
        }
    }

    private void write(int rank, String text) {
        server.received(rank, text.getBytes(StandardCharsets.ISO_8859_1));
        while (!underWay.isEmpty()) underWay.remove().run();
    }

    @Override
    public void contribute(int fence, byte[] keys) {
        underWay.add(() -> server.gathered(fence, keys, true));
    }

    @Override
    public void ask(int rank, int id, byte[] question) {
        underWay.add(() -> server.answered(rank, id, server.answer(rank, id, question)));
    }

    @Override
    public void reply(int rank, byte[] bytes) {}

    @Override
    public void joined(int rank) {}

    @Override
    public void finalized(int rank) {}

    @Override
    public void waiting(int fence) {}

    @Override
    public void passed(int fence) {}

    @Override
    public void abort(int rank, int code, byte[] message) {}

    @Override
    public void failed(int rank, String why) {}
}
