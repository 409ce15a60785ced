// What the agent and a supervisor say to each other; docs/supervisor.md gives the fields. A frame is a 32-bit length,
// then a type and its fields. Supervisors outlive upgrades, so numbers are never reused and unknown types are skipped.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

enum { SPEC_VERSION = 3, MAX_FRAME_BYTES = 16 << 20 };

enum frame_type {
    // To the supervisor.
    FRAME_SPEC = 1,
    FRAME_STOP = 2,
    FRAME_SIGNAL = 3,
    FRAME_PACE = 4,
    FRAME_NOTE = 5,
    FRAME_SAMPLE = 6,
    FRAME_FOLLOW = 7,
    FRAME_ACKNOWLEDGE = 8,
    FRAME_INPUT = 9,
    FRAME_RESIZE = 10,
    FRAME_JOURNAL_FOLLOW = 32,
    FRAME_JOURNAL_ADD = 33,
    FRAME_PMI_REPLY = 34,
    FRAME_PMIX_HOST = 35,
    // From it.
    FRAME_REFUSED = 64,
    FRAME_LISTENING = 65,
    FRAME_USAGE = 66,
    FRAME_ENDED = 67,
    FRAME_INPUT_HELD = 68,
    FRAME_DATA = 69,
    FRAME_NOTICE = 70,
    FRAME_TASK_ENDED = 71,
    FRAME_JOURNAL_LENGTH = 96,
    FRAME_JOURNAL_ENTRY = 97,
    FRAME_JOURNAL_TASK_ENDED = 98,
    FRAME_PMI_REQUEST = 99,
    FRAME_PMIX_WANTED = 100,
    FRAME_PMIX_HOSTED = 101,
};

// Starts a frame at the end of the buffer, and returns what frame_end needs once the fields are put.
size_t frame_begin(struct buffer *to, enum frame_type type);
void frame_end(struct buffer *to, size_t start);

// Takes the next frame, from its type on, if all of it is there.
bool take_frame(struct slice *from, struct slice *frame);

// Tells the agent why its step was not claimed.
void refuse(int connection, const char *what, int error);
