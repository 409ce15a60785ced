package sluice.wire.protocol;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.blob.Blob;
import sluice.model.blob.BlobId;
import sluice.model.config.ClusterConfig;
import sluice.model.node.NodeOrder;
import sluice.wire.link.Endpoint;

/**
 * All that the controller has for a member at one moment.
 *
 * @param config set in the first parcel and when it has changed
 * @param revoked the fingerprints of all revoked keys, set likewise
 * @param controllers the addresses of all, if there can be several; set likewise
 * @param blobs those that the orders name, but for those that the last parcel with a launch named too
 */
public record Parcel(
        long epoch,
        @Nullable ClusterConfig config,
        @Nullable Set<String> revoked,
        @Nullable List<Endpoint> controllers,
        boolean wantsInventory,
        List<NodeOrder> orders,
        List<Blob> blobs) {
    /** The content that a node needs in order to carry this out. It has no way to ask for any other. */
    public static List<BlobId> blobsOf(NodeOrder order) {
        if (!(order instanceof NodeOrder.Launch launch)) return List.of();
        Stream<BlobId> ids = launch.key().step().isBatch()
                ? Stream.concat(
                        Stream.ofNullable(launch.job().script()),
                        Stream.ofNullable(launch.job().environment()))
                : Stream.ofNullable(launch.step().environment());
        return ids.toList();
    }
}
