// The one connection to the daemon, and the frames on it: a 32-bit length, a type, then fields.
#pragma once

#include <stdbool.h>

#include "../common/fields.h"
#include "protocol.h"

// One attempt. Returns false if no daemon listens, and fails if the daemon is not ours to use.
bool connection_open(void);
void connection_close(void);

// -1 while closed.
int connection_fd(void);

// Starts a frame, and returns the buffer for its fields.
struct buffer *frame_begin(enum to_daemon type);

// Starts the reply to a call: `error` is an errno, or 0 if the call's results follow.
struct buffer *reply_begin(uint32_t call, int error);

// Sends the frame last begun. A failure leaves the connection open, since the daemon's last frames may be unread.
bool frame_send(void);

// Reads what has arrived, waiting if nothing has. Returns false once the daemon has gone.
bool connection_receive(void);

// The next whole frame among those received, from its type on. It is valid until the next receive.
bool connection_next_frame(struct slice *frame);
