package sluice.node.mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode.Standing;
import sluice.api.mpi.Protocol;
import sluice.api.mpi.ToNode;
import sluice.model.array.IndexSet;
import sluice.model.fields.BadFrame;
import sluice.model.text.Bytes;
import sluice.model.text.Text;
import sluice.node.protocol.Link;
import sluice.node.protocol.Orders;
import sluice.pmi.server.Effects;
import sluice.pmi.server.PmiServer;

/** Joins a {@link PmiServer} to its step's supervisor and {@link Exchange}. It belongs to the thread that reads the journal. */
final class PmiService implements Effects {
    private final String node;
    private final Exchange exchange;
    private final PmiServer server;
    private final Fence firstFence;
    private final Map<Integer, Task> tasks = new HashMap<>();
    private final List<ByteBuffer> unsent = new ArrayList<>();

    private static final class Task {
        final int localId;

        /** By this the supervisor drops the replies that an earlier agent has given. */
        long replies;

        Task(int localId) {
            this.localId = localId;
        }
    }

    PmiService(String node, Roster roster, Exchange exchange) {
        this.node = node;
        this.exchange = exchange;
        roster.ranks().forEach(rank -> tasks.put(rank, new Task(tasks.size())));
        firstFence = new Fence(Protocol.PMI, IndexSet.range(0, roster.layout().size() - 1), 0);
        server = new PmiServer(roster.layout(), this);
    }

    PmiServer server() {
        return server;
    }

    void take(Entry entry) {
        switch (entry) {
            case Entry.Keys(int fence, Bytes keys, boolean last) -> server.gathered(fence, keys.array(), last);
            case Entry.Question(int asker, int id, Bytes question) ->
                exchange.answer(new ToNode.Answer(
                        Protocol.PMI, asker, id, new Bytes(server.answer(asker, id, question.array()))));
            case Entry.Answer(int asker, int id, Bytes answer) -> {
                exchange.answered(new ToNode.Answer(Protocol.PMI, asker, id, answer));
                server.answered(asker, id, answer.array());
            }
            case Entry.Opening _ -> throw new BadFrame("a journal opens twice");
        }
    }

    /** In one write, so that the ranks leave a fence together. */
    void sendReplies(Link supervisor) {
        if (unsent.isEmpty()) return;
        var all = ByteBuffer.allocate(
                unsent.stream().mapToInt(ByteBuffer::remaining).sum());
        unsent.forEach(all::put);
        unsent.clear();
        supervisor.send(all.flip());
    }

    @Override
    public void reply(int rank, byte[] bytes) {
        Task task = Objects.requireNonNull(tasks.get(rank));
        unsent.add(Orders.pmiReply(task.localId, task.replies++, bytes));
    }

    @Override
    public void joined(int rank) {
        exchange.stands(rank, Standing.JOINED);
    }

    @Override
    public void finalized(int rank) {
        exchange.stands(rank, Standing.FINALIZED);
    }

    @Override
    public void waiting(int fence) {
        exchange.waitIn(firstFence.after(fence));
    }

    @Override
    public void contribute(int fence, byte[] keys) {
        exchange.contribute(firstFence.after(fence), new Bytes(keys));
    }

    @Override
    public void passed(int fence) {
        exchange.passed(firstFence.after(fence));
    }

    @Override
    public void ask(int rank, int id, byte[] question) {
        exchange.ask(new ToNode.Question(Protocol.PMI, rank, PmiServer.NAME_KEEPER, id, new Bytes(question)));
    }

    @Override
    public void abort(int rank, int code, byte[] message) {
        exchange.abort(rank, code, Text.decode(message));
    }

    @Override
    public void failed(int rank, String why) {
        exchange.fail("PMI cannot serve rank " + rank + " on " + node + ": " + why);
    }
}
