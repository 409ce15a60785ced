package sluice.core.placement;

import sluice.core.state.Node;

/** A node that can take up to {@code tasks} of a job's tasks. */
record Offer(Node node, Room room, int tasks) {}
