package sluice.cli.client;

import sluice.model.fields.BadFrame;
import sluice.model.fields.FieldReader;

/** The fuzz target for what a client sends, from a frame's type on. It is here to reach this package's readers. */
public final class ClientFrames {
    private ClientFrames() {}

    public static void read(byte[] bytes) {
        var frame = new FieldReader(bytes);
        try {
            int type = frame.u8();
            if (type != Protocol.REQUEST) Conversation.event(type, frame);
            else if (frame.u32() == Protocol.VERSION) Request.read(frame);
        } catch (BadFrame _) {
            // The daemon hangs up.
        }
    }
}
