package sluice.pmi.pmix;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import sluice.pmi.Layout;

/**
 * A step as PMIx shows it to the tasks of one node.
 *
 * @param namespace a secret of the step's, since libpmix believes whatever a client says about its user
 * @param hostNames one for each of the layout's nodes, all different
 */
public record World(String namespace, List<String> hostNames, Layout layout) {
    /** The name that the server gives itself, which its address starts with. */
    public static final String SERVER_NAMESPACE = "sluice-server";

    public String hostName() {
        return hostNames.get(layout.node());
    }

    public byte[] encode() {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            out.writeUTF(namespace);
            out.writeInt(hostNames.size());
            for (String name : hostNames) out.writeUTF(name);
            out.writeUTF(layout.name());
            Wire.writeNumbers(out, layout.nodeOfRank());
            out.writeInt(layout.node());
        } catch (IOException overlongName) {
            throw new UncheckedIOException(overlongName);
        }
        return bytes.toByteArray();
    }

    public static World decode(byte[] bytes) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(bytes));
        String namespace = in.readUTF();
        List<String> hostNames = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) hostNames.add(in.readUTF());
        return new World(namespace, hostNames, new Layout(in.readUTF(), Wire.readNumbers(in), in.readInt()));
    }
}
