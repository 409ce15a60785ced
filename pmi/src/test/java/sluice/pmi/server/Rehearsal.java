package sluice.pmi.server;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import sluice.pmi.Layout;

/** The servers of a step, joined as a coordinator joins them, but with everything between nodes sent twice. */
final class Rehearsal {
    static final String NAME = "2.0";

    final List<String> events = new ArrayList<>();

    private final List<Integer> nodeOfRank;
    private final List<PmiServer> servers = new ArrayList<>();
    private final Map<Integer, StringBuilder> unread = new HashMap<>();
    private final SortedMap<Integer, byte[]> contributions = new TreeMap<>();
    private final Deque<Runnable> underWay = new ArrayDeque<>();
    private int contributedBytes;

    Rehearsal(Integer... nodeOfRank) {
        this.nodeOfRank = List.of(nodeOfRank);
        for (int node = 0; node <= Collections.max(this.nodeOfRank); node++) {
            servers.add(new PmiServer(new Layout(NAME, this.nodeOfRank, node), new Node(node)));
        }
    }

    /** Each line is a rank, then "&gt; request" or "&lt; reply". Those with a semicolon are PMI-2. No other reply may come. */
    void play(String transcript) {
        for (String line : transcript.lines().toList()) {
            int rank = line.charAt(0) - '0';
            String text = line.substring("0 > ".length());
            String framed =
                    text.contains(";") ? String.format(Locale.ROOT, "%-6d%s", text.length(), text) : text + "\n";
            if (line.charAt(2) == '>') {
                unread.forEach(
                        (other, replies) -> assertEquals("", replies.toString(), "to " + other + " before " + line));
                write(rank, framed);
            } else {
                assertEquals(framed, read(rank), line);
            }
        }
        unread.forEach((rank, replies) -> assertEquals("", replies.toString(), "to " + rank));
    }

    Rehearsal joined() {
        for (int rank = 0; rank < nodeOfRank.size(); rank++) {
            write(rank, "cmd=init pmi_version=1 pmi_subversion=1\n");
            read(rank);
        }
        events.clear();
        return this;
    }

    void write(int rank, String text) {
        serverOf(rank).received(rank, text.getBytes(StandardCharsets.ISO_8859_1));
        while (!underWay.isEmpty()) underWay.remove().run();
    }

    String read(int rank) {
        return Objects.toString(unread.remove(rank), "");
    }

    PmiServer serverOf(int rank) {
        return servers.get(nodeOfRank.get(rank));
    }

    int contributedBytes() {
        return contributedBytes;
    }

    private void twice(Runnable delivery) {
        underWay.add(delivery);
        underWay.add(delivery);
    }

    private final class Node implements Effects {
        final int index;

        Node(int index) {
            this.index = index;
        }

        @Override
        public void reply(int rank, byte[] bytes) {
            unread.computeIfAbsent(rank, _ -> new StringBuilder())
                    .append(new String(bytes, StandardCharsets.ISO_8859_1));
        }

        @Override
        public void joined(int rank) {
            events.add(rank + " joined");
        }

        @Override
        public void finalized(int rank) {
            events.add(rank + " finalized");
        }

        @Override
        public void waiting(int fence) {
            events.add("node " + index + " waits in " + fence);
        }

        @Override
        public void contribute(int fence, byte[] keys) {
            contributedBytes += keys.length;
            contributions.put(index, keys);
            if (contributions.size() < servers.size()) return;
            var all = new TreeMap<>(contributions);
            contributions.clear();
            twice(() -> servers.forEach(
                    server -> all.forEach((node, part) -> server.gathered(fence, part, node.equals(all.lastKey())))));
        }

        @Override
        public void passed(int fence) {
            events.add("node " + index + " passed " + fence);
        }

        @Override
        public void ask(int rank, int id, byte[] question) {
            var answer = new AtomicReference<>(new byte[0]);
            twice(() -> answer.set(serverOf(PmiServer.NAME_KEEPER).answer(rank, id, question)));
            twice(() -> serverOf(rank).answered(rank, id, Objects.requireNonNull(answer.get())));
        }

        @Override
        public void abort(int rank, int code, byte[] message) {
            events.add(rank + " aborts with " + code + ": " + new String(message, StandardCharsets.UTF_8));
        }

        @Override
        public void failed(int rank, String why) {
            events.add(rank + " failed: " + why);
        }
    }
}
