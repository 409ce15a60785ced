#include "peers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "events.h"
#include "io.h"
#include "journal.h"
#include "orders.h"
#include "protocol.h"
#include "relay.h"

enum {
    // Further connections wait to be accepted.
    MAX_PEERS = 64,
    READ_BYTES = 64 * 1024,
    LISTEN_AGAIN_MS = 1000,
};

static struct peer peers[MAX_PEERS];
static int peer_count;
static int listener = -1;

static void add(int fd) {
    peers[peer_count++] = (struct peer){.fd = fd};
}

void peers_start(int connection) {
    fcntl(connection, F_SETFL, O_NONBLOCK);
    add(connection);
    if (spec.relayed) journal_follow(&peers[0]);
}

static void on_connection(void *unused) {
    (void)unused;
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd >= 0) add(fd);
}

// Returns how much was sent. A peer that takes no more is still read to its end, where an acknowledgement may be.
static size_t send_some(struct peer *peer, const void *bytes, size_t count) {
    if (count == 0) return 0;
    ssize_t sent = write(peer->fd, bytes, count);
    return sent >= 0 ? (size_t)sent : errno == EAGAIN ? 0 : count;
}

// Returns whether more is to be sent.
static bool flush(struct peer *peer) {
    if (!peer->following) {
        bool more_entries = journal_feed(peer);
        buffer_drop_front(&peer->replies, send_some(peer, peer->replies.bytes, peer->replies.length));
        return more_entries || peer->replies.length > 0;
    }
    struct slice unsent;
    if (!relay_from(peer->position, &unsent)) {
        close_once(&peer->fd); // A guest that fell behind connects again.
        return false;
    }
    size_t sent = send_some(peer, unsent.bytes, unsent.length);
    peer->position += sent;
    return sent < unsent.length;
}

static void obey_received(struct peer *peer) {
    struct slice rest = {peer->received.bytes, peer->received.length}, ahead = rest, frame;
    peer->held_up = false;
    while (!peer->held_up && take_frame(&ahead, &frame)) {
        peer->held_up = !orders_obey(peer, frame);
        if (!peer->held_up) rest = ahead;
    }
    buffer_drop_front(&peer->received, peer->received.length - rest.length);
}

static void on_ready(void *subject) {
    struct peer *peer = subject;
    ssize_t got = read_more(peer->fd, &peer->received, READ_BYTES);
    if (got > 0)
        obey_received(peer);
    else if (got == 0 || errno != EAGAIN)
        close_once(&peer->fd);
}

static void drop_closed(void) {
    for (int i = peer_count - 1; i >= 0; i--) {
        if (peers[i].fd >= 0) continue;
        free(peers[i].received.bytes);
        free(peers[i].replies.bytes);
        peers[i] = peers[--peer_count];
    }
}

static void start_listening(void) {
    listener = listen_at(spec.socket_path);
    if (listener < 0)
        wake_at(now_ms() + LISTEN_AGAIN_MS);
    else if (peer_count > 0)
        frame_end(&peers[0].replies, frame_begin(&peers[0].replies, FRAME_LISTENING));
}

void peers_advance(void) {
    drop_closed();
    if (listener < 0 && (spec.relayed || peer_count == 0)) start_listening();
    if (listener >= 0 && peer_count < MAX_PEERS) watch(listener, POLLIN, on_connection, NULL);
    for (struct peer *peer = peers; peer < peers + peer_count; peer++) {
        if (peer->held_up) obey_received(peer);
        short events = (short)((flush(peer) ? POLLOUT : 0) | (peer->held_up ? 0 : POLLIN));
        if (peer->fd >= 0) watch(peer->fd, events, on_ready, peer);
    }
}

bool peers_have_journal(void) {
    for (struct peer *peer = peers; peer < peers + peer_count; peer++)
        if (peer->fd >= 0 && peer->reads_journal && (journal_feed(peer) || peer->replies.length > 0)) return false;
    return true;
}

void peers_farewell(const struct buffer *exit_record) {
    if (listener >= 0) unlink(spec.socket_path);
    for (struct peer *peer = peers; peer < peers + peer_count; peer++) {
        buffer_append(&peer->replies, exit_record->bytes, exit_record->length);
        if (peer->fd >= 0) flush(peer);
    }
}
