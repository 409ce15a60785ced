#include "pmix.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../common/memory.h"
#include "events.h"
#include "io.h"
#include "journal.h"
#include "owner.h"
#include "spec.h"

enum {
    READ_BYTES = 64 * 1024,
    MAX_GREETING_BYTES = 4096,
    // Connections take these places in turn, in place of any that has still not shown the secret.
    CONNECTIONS_PER_TASK = 4,
    SPARE_CONNECTIONS = 64,
    MAX_LINGERING = 2048,
};

struct side {
    int fd;
    struct buffer unsent; // Read from here, for the other side.
};

// It is free while the client's descriptor is -1.
static struct splice {
    struct side client, host;
    enum { UNKNOWN, ADMITTED, DIALLED } stage;
} * splices;

static size_t splice_count;
static int listener = -1;
static struct slice secret, world;
static bool wanted;
static uint16_t host_port;

static int loopback_socket(struct sockaddr_in *address, uint16_t port, int flags) {
    *address = (struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return fd;
}

static void add_variables(char **templates, const char *port) {
    struct buffer all = {0};
    for (char **variable = spec.variables; *variable; variable++) buffer_append(&all, variable, sizeof *variable);
    for (; *templates; templates++) buffer_append(&all, &(char *){spec_message(*templates, port)}, sizeof(char *));
    buffer_append(&all, &(char *){NULL}, sizeof(char *));
    spec.variables = (char **)all.bytes;
}

void pmix_prepare(void) {
    struct slice offer = spec.pmix;
    if (offer.length == 0) return;
    secret = take_bytes(&offer);
    world = take_bytes(&offer);
    struct sockaddr_in address;
    listener = loopback_socket(&address, 0, SOCK_NONBLOCK);
    // A machine without a loopback interface can still run all that is not PMIx.
    if (bind(listener, (struct sockaddr *)&address, sizeof address) < 0 || listen(listener, SOMAXCONN) < 0 ||
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) < 0)
        close_once(&listener);
    else
        add_variables(take_strings(&offer), formatted("%u", ntohs(address.sin_port)));
}

void pmix_use_host(struct slice fields) {
    struct slice name = take_bytes(&fields);
    host_port = (uint16_t)take_u32(&fields);
    put_bytes(journal_begin(FRAME_PMIX_HOSTED), name.bytes, name.length);
    journal_end();
}

static void admit(struct splice *splice) {
    splice->stage = ADMITTED;
    if (wanted) return;
    wanted = true;
    put_bytes(journal_begin(FRAME_PMIX_WANTED), world.bytes, world.length);
    journal_end();
}

static void drop(struct splice *splice) {
    close_once(&splice->client.fd);
    close_once(&splice->host.fd);
    splice->client.unsent.length = splice->host.unsent.length = 0;
    splice->stage = UNKNOWN;
}

static struct splice *find_room(void) {
    static size_t turn;
    if (!splices) {
        splice_count = SPARE_CONNECTIONS + (size_t)CONNECTIONS_PER_TASK * spec.task_count;
        splices = resize(NULL, splice_count * sizeof *splices);
        for (size_t i = 0; i < splice_count; i++) splices[i] = (struct splice){.client.fd = -1, .host.fd = -1};
    }
    for (size_t tried = 0; tried < splice_count; tried++) {
        struct splice *splice = &splices[turn++ % splice_count];
        if (splice->stage == UNKNOWN) return splice;
    }
    return NULL;
}

static void on_connection(void *unused) {
    (void)unused;
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    struct splice *splice = fd < 0 ? NULL : find_room();
    if (!splice) {
        close_once(&fd);
        return;
    }
    drop(splice);
    splice->client.fd = fd;
}

// Returns false once `from` has ended. What a side that is gone would get is thrown away, until its end is read.
static bool pass(struct side *from, struct side *to) {
    if (from->unsent.length == 0) {
        ssize_t got = read_more(from->fd, &from->unsent, READ_BYTES);
        if (got <= 0) return got < 0 && errno == EAGAIN;
    }
    ssize_t sent = send(to->fd, from->unsent.bytes, from->unsent.length, MSG_NOSIGNAL);
    buffer_drop_front(&from->unsent, sent >= 0 ? (size_t)sent : errno == EAGAIN ? 0 : from->unsent.length);
    return true;
}

// libpmix takes a client that disconnects out of every open fence, even if it has finalized and the fence belongs to
// the next program that the tasks run. So it hears of no disconnection until we exit.
static void linger(struct splice *splice) {
    static int lingering;
    if (lingering == MAX_LINGERING) return;
    lingering++;
    splice->host.fd = -1;
}

static void on_traffic(void *subject) {
    struct splice *splice = subject;
    if (splice->host.fd < 0) return;
    if (!pass(&splice->client, &splice->host))
        linger(splice);
    else if (pass(&splice->host, &splice->client))
        return;
    drop(splice);
}

// A client's first message comes in one piece, and holds the step's secret.
static void on_greeting(void *subject) {
    struct splice *splice = subject;
    struct buffer *greeting = &splice->client.unsent;
    ssize_t got = read_more(splice->client.fd, greeting, MAX_GREETING_BYTES);
    if (got > 0 && memmem(greeting->bytes, greeting->length, secret.bytes, secret.length))
        admit(splice);
    else if (got >= 0 || errno != EAGAIN)
        drop(splice);
}

// If the host is dead, the client waits for the agent to end the step. Turned away, it would run as a world of one.
static void dial(struct splice *splice) {
    struct sockaddr_in address;
    splice->stage = DIALLED;
    owner_borrow(); // The host has named the port, and what listens there must not take its tasks for root.
    splice->host.fd = loopback_socket(&address, host_port, 0);
    owner_return();
    if (connect(splice->host.fd, (struct sockaddr *)&address, sizeof address) < 0)
        close_once(&splice->host.fd);
    else
        fcntl(splice->host.fd, F_SETFL, O_NONBLOCK);
}

static void watch_side(struct splice *splice, const struct side *side, const struct side *other) {
    short events = (short)((side->unsent.length == 0 ? POLLIN : 0) | (other->unsent.length > 0 ? POLLOUT : 0));
    if (events) watch(side->fd, events, on_traffic, splice);
}

void pmix_advance(void) {
    for (size_t i = 0; i < splice_count; i++) {
        struct splice *splice = &splices[i];
        if (splice->stage == UNKNOWN && splice->client.fd >= 0) watch(splice->client.fd, POLLIN, on_greeting, splice);
        if (splice->stage == ADMITTED && host_port != 0) dial(splice);
        if (splice->host.fd < 0) continue;
        watch_side(splice, &splice->client, &splice->host);
        watch_side(splice, &splice->host, &splice->client);
    }
    if (listener >= 0) watch(listener, POLLIN, on_connection, NULL);
}
