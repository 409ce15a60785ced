#include "pmi.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../common/memory.h"
#include "events.h"
#include "io.h"
#include "journal.h"
#include "tasks.h"

enum {
    READ_BYTES = 16 * 1024,
    // A task that leaves this much unread is not listened to.
    MAX_UNREAD_BYTES = 64 * 1024,
    // More than a socket holds, yet a process that the task left behind cannot keep us reading.
    LAST_READS = 32,
};

struct connection {
    int fd;
    struct buffer unsent;
    uint64_t replies; // How many the agents have given, in all.
};

static struct connection *connections;
static int tasks_end = -1;

void pmi_prepare(void) {
    connections = resize(NULL, spec.task_count * sizeof *connections);
    for (uint32_t i = 0; i < spec.task_count; i++) connections[i] = (struct connection){.fd = -1};
    journal_start();
}

bool pmi_connect(uint32_t index) {
    if (spec.pmi_descriptor == 0) return true;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return false;
    connections[index].fd = ends[0];
    tasks_end = ends[1];
    return true;
}

void pmi_inherit(void) {
    if (tasks_end < 0) return;
    dup2(tasks_end, spec.pmi_descriptor);
    fcntl(spec.pmi_descriptor, F_SETFD, 0); // It may have had that number all along.
}

void pmi_forked(void) {
    close_once(&tasks_end);
}

static void send_unsent(struct connection *connection) {
    struct buffer *unsent = &connection->unsent;
    if (unsent->length == 0) return;
    ssize_t sent = send(connection->fd, unsent->bytes, unsent->length, MSG_DONTWAIT | MSG_NOSIGNAL);
    buffer_drop_front(unsent, sent >= 0 ? (size_t)sent : errno == EAGAIN ? 0 : unsent->length);
}

void pmi_reply(struct slice fields) {
    uint32_t index = take_u32(&fields);
    uint64_t offset = take_u64(&fields);
    struct slice reply = take_bytes(&fields);
    if (index >= spec.task_count) fail_on_bad_frame();
    struct connection *connection = &connections[index];
    if (offset != connection->replies) return;
    connection->replies++;
    buffer_append(&connection->unsent, reply.bytes, reply.length);
    send_unsent(connection);
}

// Returns whether there was anything.
static bool receive(struct connection *connection) {
    if (connection->fd < 0) return false;
    uint8_t bytes[READ_BYTES];
    ssize_t got = recv(connection->fd, bytes, sizeof bytes, MSG_DONTWAIT);
    if (got <= 0) {
        if (got == 0 || errno != EAGAIN) close_once(&connection->fd);
        return false;
    }
    struct buffer *entry = journal_begin(FRAME_PMI_REQUEST);
    put_u32(entry, (uint32_t)(connection - connections));
    put_bytes(entry, bytes, (size_t)got);
    journal_end();
    return true;
}

void pmi_task_ended(uint32_t index) {
    for (int reads = 0; reads < LAST_READS && receive(&connections[index]); reads++) continue;
    close_once(&connections[index].fd);
    struct buffer *entry = journal_begin(FRAME_JOURNAL_TASK_ENDED);
    put_u32(entry, index);
    tasks_put_status(entry, &tasks[index]);
    journal_end();
}

static bool may_receive(const struct connection *connection) {
    return connection->unsent.length < MAX_UNREAD_BYTES && journal_has_room();
}

static void on_ready(void *subject) {
    send_unsent(subject);
    if (may_receive(subject)) receive(subject);
}

void pmi_advance(void) {
    for (struct connection *connection = connections; connection < connections + spec.task_count; connection++) {
        short events = (short)((connection->unsent.length > 0 ? POLLOUT : 0) | (may_receive(connection) ? POLLIN : 0));
        if (connection->fd >= 0 && events) watch(connection->fd, events, on_ready, connection);
    }
}
