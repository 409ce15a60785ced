package sluice.core.placement;

import org.jspecify.annotations.Nullable;

/** The room that is to be had for one job over one stretch of time, by the positions of a {@link NodeTable}. */
public interface Supply {
    /** Those of {@code among}, the bits of one block of nodes, that may meet the need. It may keep too many. */
    long candidates(int block, long among, Need need);

    /** Null if the node is not to be had. */
    @Nullable
    Room room(int position);

    /** Every node empty and in service. */
    static Supply idle(NodeTable table) {
        return new Supply() {
            @Override
            public long candidates(int block, long among, Need need) {
                return among;
            }

            @Override
            public Room room(int position) {
                return Room.whole(table.node(position));
            }
        };
    }
}
