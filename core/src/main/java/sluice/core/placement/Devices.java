package sluice.core.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import sluice.model.config.NodeConfig;
import sluice.model.gres.Gres;
import sluice.model.resource.GresShare;
import sluice.model.resource.NodeShare;

/** Numbers the GPUs of a job that starts. Plans hold only counts. */
public final class Devices {
    private Devices() {}

    /** The share with the lowest devices of each type that its neighbours do not hold. */
    public static NodeShare assign(NodeShare share, NodeConfig node, List<NodeShare> neighbours) {
        var taken = new BitSet();
        neighbours.forEach(neighbour -> neighbour.gpus().forEach(taken::set));
        var numbered = new ArrayList<GresShare>();
        for (GresShare part : share.gres())
            numbered.add(part.gres().isGpu() ? new GresShare(part.gres(), take(part.gres(), node, taken)) : part);
        return share.withGres(List.copyOf(numbered));
    }

    private static List<Integer> take(Gres wanted, NodeConfig node, BitSet taken) {
        var devices = new ArrayList<Integer>();
        int device = 0;
        for (Gres stock : node.gres()) {
            for (long i = 0; stock.isGpu() && i < stock.count(); i++, device++) {
                if (devices.size() == wanted.count() || taken.get(device)) continue;
                if (!Objects.equals(stock.type(), wanted.type())) continue;
                taken.set(device);
                devices.add(device);
            }
        }
        return List.copyOf(devices);
    }
}
