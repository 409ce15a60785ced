package sluice.model.resource;

import java.util.List;

/** How ranks are dealt to nodes: the first part of --distribution. */
public sealed interface Distribution {
    Distribution DEFAULT = new Default();

    /** Not given, which deals in blocks. */
    record Default() implements Distribution {}

    /** {@code packed} fills each node before the next gets a second task; otherwise the counts are even. */
    record Block(boolean packed) implements Distribution {}

    record Cyclic() implements Distribution {}

    record Plane(int size) implements Distribution {}

    /** Rank i runs on the i-th of these nodes. */
    record Arbitrary(List<String> nodeOfRank) implements Distribution {}
}
