package sluice.wire.protocol;

import java.util.List;
import sluice.model.node.NodeReport;

/** From a node to the controller of this epoch. The first report on a connection is an inventory. */
public record Reports(long epoch, List<NodeReport> reports) {}
