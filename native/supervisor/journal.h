// All that the agent's PMI server has been told, in one order: the tasks' requests, their ends, and the agent's own
// entries. A new agent reads it from the start, and so arrives where the old one was. It is kept only if the spec gives
// its first entry.
#pragma once

#include "orders.h"
#include "protocol.h"

void journal_start(void);

// Returns where the entry's fields go, until journal_end.
struct buffer *journal_begin(enum frame_type type);
void journal_end(void);

// Adds an entry of the agent's, which means nothing to us.
void journal_add(struct slice entry);

// Whether an agent has kept up, so that more requests may be read.
bool journal_has_room(void);

// The peer is told how many entries there are, and from now on gets them all among its replies.
void journal_follow(struct peer *peer);

// Moves some entries to the peer's replies. Returns whether there are more.
bool journal_feed(struct peer *peer);
