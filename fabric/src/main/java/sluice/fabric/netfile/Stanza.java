package sluice.fabric.netfile;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Guid;

/**
 * The lines about one device.
 *
 * @param name by which the cables of others refer to it
 * @param portGuid that of a switch's port 0
 */
record Stanza(
        int line,
        Device.Kind kind,
        String name,
        int portCount,
        @Nullable Guid guid,
        @Nullable Guid portGuid,
        @Nullable Guid systemGuid,
        Remark remark,
        List<Cable> cables) {

    record Cable(
            int line,
            int port,
            @Nullable Guid portGuid,
            String peer,
            int peerPort,
            @Nullable Guid peerPortGuid,
            Remark remark) {}
}
