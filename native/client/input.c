#include "input.h"

#include <errno.h>
#include <unistd.h>

#include "connection.h"
#include "tty.h"

enum { PIECE_BYTES = 64 << 10, FOREGROUND_CHECK_MS = 200 };

static uint8_t piece[PIECE_BYTES];
static size_t piece_length;
static uint64_t piece_offset;
static bool wanted, ended;

static void send_piece(size_t skipped) {
    struct buffer *frame = frame_begin(FRAME_INPUT);
    put_u64(frame, piece_offset + skipped);
    put_bytes(frame, piece + skipped, piece_length - skipped);
    frame_send();
    wanted = false;
}

void input_request(struct slice fields) {
    uint64_t offset = take_u64(&fields);
    if (piece_length > 0 && offset < piece_offset + piece_length) {
        send_piece(offset > piece_offset ? offset - piece_offset : 0);
        return;
    }
    piece_offset += piece_length;
    piece_length = 0;
    wanted = true;
    if (ended) send_piece(0);
}

// Reading a terminal from the background would stop this process with SIGTTIN, and its output with it.
int input_fd(int *timeout_ms) {
    if (!wanted) return -1;
    if (!tty_is_in_background()) return STDIN_FILENO;
    *timeout_ms = FOREGROUND_CHECK_MS; // A shell's `fg` sends no signal to a job that is running.
    return -1;
}

void input_read(void) {
    if (!wanted || tty_is_in_background()) return;
    ssize_t count = read(STDIN_FILENO, piece, sizeof piece);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
    ended = count <= 0;
    piece_length = ended ? 0 : (size_t)count;
    send_piece(0);
}

void input_disconnected(void) {
    wanted = false;
}
