package sluice.core.placement;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** What a group's nodes offer one job, in the table's order. A node is looked at only when those before it did not do. */
final class Offers implements Iterable<Offer> {
    private final NodeTable table;
    private final NodeGroup group;
    private final Supply supply;
    private final Demand demand;
    private final Need need;
    private final Supply.Sieve sieve;
    private final List<Offer> found = new ArrayList<>();
    private int block = -1;
    private long unseen;

    Offers(NodeTable table, NodeGroup group, Supply supply, Demand demand, Need need) {
        this.table = table;
        this.group = group;
        this.supply = supply;
        this.demand = demand;
        this.need = need;
        sieve = supply.sieve(need);
    }

    /** False if the indexes alone show that there are fewer. */
    boolean mayNumber(int nodes) {
        int count = 0;
        for (int i = 0; i < table.blocks() && count < nodes; i++) count += Long.bitCount(candidates(i));
        return count >= nodes;
    }

    /** Those of the nodes that the job named; null if one of them has none. */
    @Nullable
    List<Offer> required() {
        var offers = new ArrayList<Offer>();
        for (String name : demand.required()) {
            int position = table.position(name);
            Offer offer = position < 0 || !group.contains(position) ? null : at(position);
            if (offer == null) return null;
            offers.add(offer);
        }
        return offers;
    }

    List<Offer> all() {
        has(Integer.MAX_VALUE);
        return found;
    }

    @Override
    public Iterator<Offer> iterator() {
        return new Iterator<>() {
            private int next;

            @Override
            public boolean hasNext() {
                return has(next);
            }

            @Override
            public Offer next() {
                if (!has(next)) throw new NoSuchElementException();
                return found.get(next++);
            }
        };
    }

    private boolean has(int index) {
        while (found.size() <= index) {
            while (unseen == 0) {
                if (block + 1 >= table.blocks()) return false;
                unseen = candidates(++block);
            }
            Offer offer = at(block * NodeGroup.BLOCK + Long.numberOfTrailingZeros(unseen));
            unseen &= unseen - 1;
            if (offer != null) found.add(offer);
        }
        return true;
    }

    private long candidates(int index) {
        long members = group.block(index);
        return members == 0 ? 0 : sieve.keep(index, members);
    }

    /** The need is checked again, so that the choice does not depend on how fine the sieve is. */
    private @Nullable Offer at(int position) {
        Room room = supply.room(position);
        return room == null || !room.meets(need) ? null : demand.offer(table, position, room);
    }
}
