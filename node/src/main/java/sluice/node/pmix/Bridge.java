package sluice.node.pmix;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode.Standing;
import sluice.api.mpi.Protocol;
import sluice.api.mpi.ToNode;
import sluice.model.array.IndexSet;
import sluice.model.text.Bytes;
import sluice.node.mpi.Exchange;
import sluice.pmi.pmix.Message;

/** Translates between a step's host and its {@link Exchange}, and notices ranks that wait in vain. Safe across threads. */
final class Bridge {
    /** What Open MPI 4 gives as the reason for every abort. */
    private static final String NO_TEXT = "N/A";

    private final Exchange exchange;
    private final HostProcess host;
    private final IndexSet allRanks;
    private final Map<Integer, Message.Progress> progress = new ConcurrentHashMap<>();
    private Set<Fence> suspected = Set.of();

    Bridge(Exchange exchange, HostProcess host, int size) {
        this.exchange = exchange;
        this.host = host;
        allRanks = IndexSet.range(0, size - 1);
    }

    void fromHost(Message message) {
        if (message instanceof Message.Progress rank) {
            progress.put(rank.rank(), rank);
            exchange.stands(rank.rank(), rank.joined() ? Standing.JOINED : Standing.FINALIZED);
            if (rank.finalizations() > 0) host.send(new Message.Noted(rank.rank()));
        } else if (message instanceof Message.Entered entered) {
            Fence fence = fenceOf(entered.fence());
            exchange.contribute(fence, new Bytes(entered.data()));
            if (!entered.waiting()) exchange.passed(fence);
        } else if (message instanceof Message.Fetch(int asker, int id, int rank)) {
            exchange.ask(new ToNode.Question(Protocol.PMIX, asker, rank, id, Bytes.EMPTY));
        } else if (message instanceof Message.Fetched fetched) {
            ByteBuffer content = ByteBuffer.allocate(Integer.BYTES + fetched.data().length);
            content.putInt(fetched.status()).put(fetched.data());
            exchange.answer(
                    new ToNode.Answer(Protocol.PMIX, fetched.asker(), fetched.id(), new Bytes(content.array())));
        } else if (message instanceof Message.Aborted(int rank, int code, String text)) {
            exchange.abort(rank, code, text.equals(NO_TEXT) ? "" : text);
        }
    }

    /** The host reads whatever was sent to it, even if this process dies the next moment. */
    void toHost(ToNode message) {
        switch (message) {
            case ToNode.Gathered(Fence fence, List<Bytes> contributions) -> {
                ByteBuffer all = ByteBuffer.allocate(
                        contributions.stream().mapToInt(Bytes::length).sum());
                contributions.forEach(contribution -> all.put(contribution.array()));
                host.send(new Message.Released(idOf(fence), all.array()));
                exchange.passed(fence);
            }
            case ToNode.Question question ->
                host.send(new Message.Fetch(question.asker(), question.id(), question.asked()));
            case ToNode.Answer answer -> {
                host.send(fetched(answer));
                exchange.answered(answer);
            }
        }
    }

    /**
     * libpmix tells of a fence only once all of the node's ranks are in it, so a rank that waits for a dead neighbour is never
     * heard of. But every MPI program fences with all its ranks. So a rank is taken to be waiting if two calls in a row find it
     * in a program that an ended neighbour did not finish.
     */
    synchronized void lookForVainWaits(Set<Integer> endedRanks) {
        Set<Fence> found = new LinkedHashSet<>();
        for (int ended : endedRanks) {
            int finished = progress.containsKey(ended) ? progress.get(ended).finalizations() : 0;
            progress.values().stream()
                    .filter(rank ->
                            rank.joined() && rank.finalizations() >= finished && !endedRanks.contains(rank.rank()))
                    .findFirst()
                    .ifPresent(rank -> found.add(new Fence(Protocol.PMIX, IndexSet.of(ended, rank.rank()), 0)));
        }
        found.stream().filter(suspected::contains).forEach(exchange::waitIn);
        suspected = found;
    }

    private Fence fenceOf(Message.FenceId id) {
        int[] listed = id.ranks().stream().mapToInt(Integer::intValue).toArray();
        return new Fence(Protocol.PMIX, listed.length == 0 ? allRanks : IndexSet.of(listed), id.sequence());
    }

    private Message.FenceId idOf(Fence fence) {
        List<Integer> listed = fence.ranks().equals(allRanks)
                ? List.of()
                : fence.ranks().stream().boxed().toList();
        return new Message.FenceId(listed, fence.sequence());
    }

    private static Message fetched(ToNode.Answer answer) {
        if (answer.content() == null) return Message.Fetched.nothing(answer.asker(), answer.id());
        byte[] content = answer.content().array();
        byte[] data = Arrays.copyOfRange(content, Integer.BYTES, content.length);
        return new Message.Fetched(
                answer.asker(), answer.id(), ByteBuffer.wrap(content).getInt(), data);
    }
}
