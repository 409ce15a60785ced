// The numbers that the client shares with sluice.cli.client.Protocol. docs/protocols.md gives each frame's fields.
#pragma once

enum {
    PROTOCOL_VERSION = 1,
    MAX_FRAME_BYTES = 16 << 20,
    MAX_PIECE_BYTES = 1 << 20, // Of a file, in one reply.
};

enum to_daemon {
    FRAME_REQUEST = 1,
    FRAME_PROBE = 2,
    FRAME_REPLY = 3,
    FRAME_SIGNAL = 4,
    FRAME_RESIZED = 5,
    FRAME_INPUT = 6,
    FRAME_CHILD_ENDED = 7,
};

enum to_client {
    FRAME_BATCH = 32,
    FRAME_ALIVE = 33,
    FRAME_READ_FILE = 34,
    FRAME_STAT = 35,
    FRAME_WRITE_FILE = 36,
    FRAME_READ_ALL_INPUT = 37,
    FRAME_REQUEST_INPUT = 38,
    FRAME_CATCH_SIGNALS = 39,
    FRAME_RAW_MODE = 40,
    FRAME_SPAWN = 41,
    FRAME_SIGNAL_CHILD = 42,
    FRAME_QUIT = 43,
};

enum batch_entry {
    ENTRY_OUT = 1,
    ENTRY_ERR = 2,
    ENTRY_REMEMBER = 3,
    ENTRY_EXIT = 4,
};
