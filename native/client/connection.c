#include "connection.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "home.h"
#include "report.h"

enum { LENGTH_BYTES = 4, RECEIVE_BYTES = 64 << 10 };

static int socket_fd = -1;
static struct buffer outgoing, incoming;
static size_t consumed; // Of incoming.

// Returns 0 or an errno.
static int connect_to_home(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int folder = -1;
    if ((size_t)snprintf(address.sun_path, sizeof address.sun_path, "%s/sluice.sock", home_path()) >=
        sizeof address.sun_path) {
        // An address holds only 107 bytes, so a long home is reached through a descriptor.
        folder = open(home_path(), O_PATH | O_DIRECTORY | O_CLOEXEC);
        if (folder < 0) return errno;
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/sluice.sock", folder);
    }
    int error = connect(socket_fd, (struct sockaddr *)&address, sizeof address) == 0 ? 0 : errno;
    if (folder >= 0) close(folder);
    return error;
}

// The daemon gets our environment, and has us write files and run programs, so it must be one that we can trust.
static void check_peer(void) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(socket_fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        fail("Cannot tell whose daemon runs in %s: %s.", home_path(), strerror(errno));
    if (peer.uid != 0 && home_is_shared())
        fail("The socket of the shared cluster in %s is held by uid %u, and not by root. Tell an administrator.",
             home_path(), peer.uid);
    if (peer.uid != geteuid() && peer.uid != 0)
        fail("The cluster in %s belongs to uid %u, and a personal cluster serves only its owner. Run the command as "
             "that user, or start your own cluster with another SLUICE_HOME.",
             home_path(), peer.uid);
}

bool connection_open(void) {
    socket_fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (socket_fd < 0) fail("Cannot make a socket: %s. Check `ulimit -n`.", strerror(errno));
    int error = connect_to_home();
    if (error == EACCES && access(home_path(), F_OK) != 0)
        fail("Access/permission denied. You may not enter a folder above %s. If the cluster there is a shared one, ask "
             "an administrator to run `chmod o+x` on those folders; a personal cluster serves only its owner.",
             home_path());
    // A daemon that is starting opens a shared cluster's socket to all a moment after it has made it.
    if (error == EACCES && !home_is_shared())
        fail("Access/permission denied. The cluster in %s is another user's, and a personal cluster serves only its "
             "owner. Start your own with another SLUICE_HOME.",
             home_path());
    if (error)
        connection_close();
    else
        check_peer();
    return !error;
}

void connection_close(void) {
    close(socket_fd);
    socket_fd = -1;
    incoming.length = consumed = 0;
}

int connection_fd(void) {
    return socket_fd;
}

struct buffer *frame_begin(enum to_daemon type) {
    outgoing.length = 0;
    put_u32(&outgoing, 0);
    put_u8(&outgoing, type);
    return &outgoing;
}

struct buffer *reply_begin(uint32_t call, int error) {
    struct buffer *reply = frame_begin(FRAME_REPLY);
    put_u32(reply, call);
    put_u32(reply, (uint32_t)error);
    if (error) put_string(reply, strerror(error));
    return reply;
}

bool frame_send(void) {
    size_t total = outgoing.length;
    if (total - LENGTH_BYTES > MAX_FRAME_BYTES)
        fail("The arguments and the environment are over the limit of %d MiB. Shorten them.", MAX_FRAME_BYTES >> 20);
    outgoing.length = 0;
    put_u32(&outgoing, (uint32_t)(total - LENGTH_BYTES));
    for (size_t sent = 0; sent < total;) {
        ssize_t count = send(socket_fd, outgoing.bytes + sent, total - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) sent += (size_t)count;
    }
    return true;
}

bool connection_receive(void) {
    buffer_drop_front(&incoming, consumed);
    consumed = 0;
    uint8_t *room = buffer_room(&incoming, RECEIVE_BYTES);
    ssize_t count = read(socket_fd, room, incoming.capacity - incoming.length);
    if (count > 0) incoming.length += (size_t)count;
    return count > 0 || (count < 0 && errno == EINTR);
}

bool connection_next_frame(struct slice *frame) {
    if (incoming.length - consumed < LENGTH_BYTES) return false;
    struct slice rest = {incoming.bytes + consumed, incoming.length - consumed};
    size_t length = take_u32(&rest);
    if (length > MAX_FRAME_BYTES) fail_on_bad_frame();
    if (rest.length < length) return false;
    *frame = (struct slice){rest.bytes, length};
    consumed += LENGTH_BYTES + length;
    return true;
}
