package sluice.core.placement;

import org.jspecify.annotations.Nullable;

/** The room that is to be had for one job over one stretch of time, by the positions of a {@link NodeTable}. */
public interface Supply {
    /** Passes over nodes that cannot meet one need. It may keep too many. */
    interface Sieve {
        /** What it keeps of {@code among}, the bits of one block. */
        long keep(int block, long among);
    }

    Sieve sieve(Need need);

    /** Null if the node is not to be had. */
    @Nullable
    Room room(int position);

    /** Every node empty and in service. */
    static Supply idle(NodeTable table) {
        return new Supply() {
            @Override
            public Sieve sieve(Need need) {
                return (block, among) -> table.mayEverMeet(block, need) ? among : 0;
            }

            @Override
            public Room room(int position) {
                return Room.whole(table.node(position));
            }
        };
    }
}
