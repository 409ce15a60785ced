package sluice.app.fabric;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import sluice.model.fabric.FabricView;
import sluice.wire.codec.Form;
import sluice.wire.protocol.Messages;

/** Views of the fabric on the pipes between the daemon and its watcher, each after its length. An empty one is a sign of life. */
final class Frames {
    private static final Form<FabricView> FORM = Form.of(FabricView.class);

    private Frames() {}

    static void write(OutputStream pipe, Optional<FabricView> view) throws IOException {
        byte[] bytes = view.map(FORM::encode).orElse(new byte[0]);
        var out = new DataOutputStream(pipe);
        out.writeInt(bytes.length);
        out.write(bytes);
        out.flush();
    }

    static Optional<FabricView> read(InputStream pipe) throws IOException {
        var in = new DataInputStream(pipe);
        int length = in.readInt();
        if (length < 0 || length > Messages.MAX_LARGE_BYTES)
            throw new IOException("it wrote something that is no view");
        var bytes = new byte[length];
        in.readFully(bytes);
        return length == 0 ? Optional.empty() : Optional.of(FORM.decode(bytes));
    }
}
