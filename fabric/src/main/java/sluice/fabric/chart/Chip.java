package sluice.fabric.chart;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A switch while the chart is worked out. */
final class Chip {
    static final int NO_LEVEL = -1;

    final int index;
    final String guid;
    final String name;
    final Set<Chip> neighbours = new LinkedHashSet<>();

    /** Those that are listed here, and on no other switch. */
    final List<String> hosts = new ArrayList<>();

    /** Whether or not their hosts are known. */
    int adapters;

    int level = NO_LEVEL;
    boolean reachable;

    Chip(int index, String guid, String name) {
        this.index = index;
        this.guid = guid;
        this.name = name;
    }
}
