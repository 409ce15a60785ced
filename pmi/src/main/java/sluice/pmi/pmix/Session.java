package sluice.pmi.pmix;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sluice.pmi.pmix.Message.FenceId;
import sluice.pmi.pmix.Request.Reply;

/** A host's service of one step: all that an agent has to be told again after a restart. One thread owns it. */
final class Session {
    private static final byte[] NO_DATA = {};

    private final Server server;
    private final World world;
    private final int firstRank;
    private final Map<Integer, Message.Progress> progress = new HashMap<>();
    private final List<Request.Finalizing> finalizing = new ArrayList<>();
    private final Map<List<Integer>, Integer> fencesSoFar = new HashMap<>();
    private final Map<FenceId, byte[]> contributions = new LinkedHashMap<>();
    private final Map<FenceId, Reply> openFences = new HashMap<>();
    private final Map<Integer, Request.Get> openGets = new LinkedHashMap<>();
    private final Map<Long, Message.Fetch> collecting = new HashMap<>();
    private int lastId;
    private Message.@Nullable Aborted abort;
    private @Nullable Consumer<Message> agent;

    Session(Server server, World world) {
        this.server = server;
        this.world = world;
        firstRank = world.layout().localRanks().getFirst();
    }

    World world() {
        return world;
    }

    void introduceTo(Consumer<Message> newAgent) {
        agent = newAgent;
        say(new Message.Serving(server.port()));
        for (Message.Progress rank : progress.values()) say(rank);
        for (var entry : contributions.entrySet()) {
            say(new Message.Entered(entry.getKey(), entry.getValue(), openFences.containsKey(entry.getKey())));
        }
        for (var entry : openGets.entrySet()) ask(entry.getKey(), entry.getValue());
        if (abort != null) say(abort);
        say(new Message.UpToDate());
    }

    void loseAgent() {
        agent = null;
        for (Request.Finalizing rank : finalizing) rank.reply().succeed();
        finalizing.clear();
    }

    /** Whether every rank took its leave and nothing is under way, so that the library holds nothing of the step. */
    boolean endedCleanly() {
        // A rank that is missing may have been refused, which corrupts the library's memory.
        if (progress.size() < world.layout().localRanks().size()) return false;
        for (Message.Progress rank : progress.values()) if (rank.joined()) return false;
        return finalizing.isEmpty() && openFences.isEmpty() && openGets.isEmpty() && collecting.isEmpty();
    }

    void take(Request request) {
        switch (request) {
            case Request.Joined joined -> advance(joined.rank(), 1, 0);
            case Request.Finalizing leaving -> {
                advance(leaving.rank(), 0, 1);
                if (agent == null) leaving.reply().succeed();
                else finalizing.add(leaving);
            }
            case Request.Abort asked -> {
                if (abort == null) abort = new Message.Aborted(asked.rank(), asked.code(), asked.text());
                say(abort);
            }
            case Request.Log log -> {
                for (String text : log.texts()) say(new Message.Logged(text));
                log.reply().succeed();
            }
            case Request.Fence fence -> enter(fence);
            case Request.Get get -> fetch(get);
            case Request.Collected collected -> {
                Message.Fetch fetch = collecting.remove(collected.token());
                if (fetch != null)
                    say(new Message.Fetched(fetch.asker(), fetch.id(), collected.status(), collected.data()));
            }
        }
    }

    void take(Message message) {
        if (message instanceof Message.Noted noted) {
            letGo(noted.rank());
        } else if (message instanceof Message.Released released) {
            Reply fence = openFences.remove(released.fence());
            if (fence != null) fence.deliver(Library.SUCCESS, released.data());
        } else if (message instanceof Message.Fetch fetch) {
            collecting.put((long) ++lastId, fetch);
            server.collect(world, fetch.rank(), lastId);
        } else if (message instanceof Message.Fetched fetched) {
            Request.Get get = openGets.remove(fetched.id());
            if (get != null) get.reply().deliver(fetched.status(), fetched.data());
        }
    }

    private void advance(int rank, int joins, int finalizations) {
        Message.Progress before = progress.getOrDefault(rank, new Message.Progress(rank, 0, 0));
        var after = new Message.Progress(rank, before.joins() + joins, before.finalizations() + finalizations);
        progress.put(rank, after);
        say(after);
    }

    private void letGo(int rank) {
        for (Iterator<Request.Finalizing> all = finalizing.iterator(); all.hasNext(); ) {
            Request.Finalizing leaving = all.next();
            if (leaving.rank() != rank) continue;
            leaving.reply().succeed();
            all.remove();
        }
    }

    private void enter(Request.Fence request) {
        var members = new TreeSet<Integer>();
        for (Request.Proc member : request.members()) {
            if (!isRank(member) && !member.equals(new Request.Proc(world.namespace(), Library.WILDCARD))) {
                request.reply().deliver(Library.NOT_FOUND, NO_DATA);
                return;
            }
            members.add(member.rank());
        }
        boolean all = members.contains(Library.WILDCARD)
                || members.size() == world.layout().size();
        List<Integer> ranks = all ? List.of() : List.copyOf(members);
        var fence = new FenceId(ranks, fencesSoFar.getOrDefault(ranks, 0));
        fencesSoFar.put(ranks, fence.sequence() + 1);
        // Every node has entered the previous fence, and so has the result of the one before that.
        contributions.remove(new FenceId(ranks, fence.sequence() - 2));
        contributions.put(fence, request.data());
        openFences.put(fence, request.reply());
        say(new Message.Entered(fence, request.data(), true));
    }

    private void fetch(Request.Get get) {
        if (!isRank(get.owner())) {
            get.reply().deliver(Library.NOT_FOUND, NO_DATA);
            return;
        }
        openGets.put(++lastId, get);
        ask(lastId, get);
    }

    private void ask(int id, Request.Get get) {
        say(new Message.Fetch(firstRank, id, get.owner().rank()));
    }

    private boolean isRank(Request.Proc proc) {
        return proc.namespace().equals(world.namespace())
                && proc.rank() >= 0
                && proc.rank() < world.layout().size();
    }

    private void say(Message message) {
        if (agent != null) agent.accept(message);
    }
}
