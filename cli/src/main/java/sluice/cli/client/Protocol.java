package sluice.cli.client;

import sluice.model.fields.FieldWriter;

/** The numbers shared with native/client/protocol.h. docs/protocols.md gives each frame's fields. */
final class Protocol {
    static final int VERSION = 1;
    static final int MAX_FRAME_BYTES = FieldWriter.MAX_FRAME_BYTES;

    /** Of a file, in one frame. */
    static final int MAX_PIECE_BYTES = 1 << 20;

    /** In place of a call's number, when no reply is wanted. */
    static final int NO_CALL = 0;

    // Frames from the client.
    static final int REQUEST = 1;
    static final int PROBE = 2;
    static final int REPLY = 3;
    static final int SIGNAL = 4;
    static final int RESIZED = 5;
    static final int INPUT = 6;
    static final int CHILD_ENDED = 7;

    // Frames to the client.
    static final int BATCH = 32;
    static final int ALIVE = 33;
    static final int READ_FILE = 34;
    static final int STAT = 35;
    static final int WRITE_FILE = 36;
    static final int READ_ALL_INPUT = 37;
    static final int REQUEST_INPUT = 38;
    static final int CATCH_SIGNALS = 39;
    static final int RAW_MODE = 40;
    static final int SPAWN = 41;
    static final int SIGNAL_CHILD = 42;
    static final int QUIT = 43;

    // The entries of a batch.
    static final int ENTRY_OUT = 1;
    static final int ENTRY_ERR = 2;
    static final int ENTRY_REMEMBER = 3;
    static final int ENTRY_EXIT = 4;

    private Protocol() {}
}
