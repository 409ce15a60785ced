#include "output.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "connection.h"
#include "report.h"
#include "request.h"
#include "signals.h"
#include "tty.h"

struct piece {
    struct piece *next;
    int fd;
    size_t length, written;
    uint8_t bytes[];
};

static struct piece *first, **end = &first;
static uint32_t waiting_call; // 0 if there is none.
static bool begun, finishing, lost_output;
static bool broken[STDERR_FILENO + 1];

static void enqueue(int fd, struct slice bytes) {
    struct piece *piece = resize(NULL, sizeof *piece + bytes.length);
    *piece = (struct piece){.fd = fd, .length = bytes.length};
    memcpy(piece->bytes, bytes.bytes, bytes.length);
    *end = piece;
    end = &piece->next;
    begun = true;
}

static void reply_if_written(void) {
    if (first || !waiting_call) return;
    reply_begin(waiting_call, 0);
    frame_send();
    waiting_call = 0;
}

// Nothing is left to forward, so the writes may block, and signals may end us as they would any program.
static _Noreturn void finish(int status) {
    finishing = true;
    waiting_call = 0;
    signals_release();
    while (first) output_write();
    tty_restore();
    _exit(status == 0 && lost_output ? 1 : status);
}

void output_accept_batch(uint32_t call, struct slice entries) {
    while (entries.length > 0) {
        switch (take_u8(&entries)) {
        case ENTRY_OUT:
            enqueue(STDOUT_FILENO, take_bytes(&entries));
            break;
        case ENTRY_ERR:
            enqueue(STDERR_FILENO, take_bytes(&entries));
            break;
        case ENTRY_REMEMBER: {
            char *key = take_string(&entries);
            request_remember(key, take_string(&entries));
            break;
        }
        case ENTRY_EXIT:
            finish((int)take_u32(&entries));
        default:
            fail_on_bad_frame();
        }
    }
    waiting_call = call;
    reply_if_written();
}

int output_fd(void) {
    return first ? first->fd : -1;
}

// O_NONBLOCK would change the descriptor for every process that shares it. So a command with more to do than write
// gives a reader that may stall only as much as poll has promised room for.
static size_t safe_size(int fd, size_t wanted) {
    if (wanted <= PIPE_BUF || finishing || !(signals_are_caught() || request_is_resumable())) return wanted;
    struct stat facts;
    bool may_stall = fstat(fd, &facts) != 0 || S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode) ||
                     (S_ISCHR(facts.st_mode) && isatty(fd));
    return may_stall ? PIPE_BUF : wanted;
}

static void give_up_on(int fd, int error) {
    if (error == EPIPE && !signals_catches(SIGPIPE)) signals_die_of(SIGPIPE); // Even if our parent ignores it.
    if (error != EPIPE) report("error: Cannot write the output: %s", strerror(error));
    broken[fd] = lost_output = true;
}

void output_write(void) {
    struct piece *piece = first;
    if (!broken[piece->fd]) {
        size_t size = safe_size(piece->fd, piece->length - piece->written);
        ssize_t count = write(piece->fd, piece->bytes + piece->written, size);
        if (count >= 0)
            piece->written += (size_t)count;
        else if (errno == EAGAIN && finishing)
            poll(&(struct pollfd){.fd = piece->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EAGAIN && errno != EINTR)
            give_up_on(piece->fd, errno);
        if (piece->written < piece->length) return;
    }
    first = piece->next;
    if (!first) end = &first;
    free(piece);
    reply_if_written();
}

void output_disconnected(void) {
    waiting_call = 0;
}

bool output_has_begun(void) {
    return begun;
}
