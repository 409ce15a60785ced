// What each frame from a peer does.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"

struct peer {
    int fd;
    struct buffer received, replies;
    bool held_up;   // Its next frame is input for which there is no room yet.
    bool following; // It gets the relay's frames from `position` on, and no replies.
    uint64_t position;
    bool reads_journal; // It gets the entries from `journal_position` on, among its replies.
    size_t journal_position;
};

// Returns false if the frame has to wait.
bool orders_obey(struct peer *peer, struct slice frame);
