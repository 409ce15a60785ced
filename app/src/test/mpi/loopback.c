// To be preloaded. MPI libraries and their launchers listen on every address, and have no setting for it.
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int fd, const struct sockaddr *asked, socklen_t size) {
    union {
        struct sockaddr_storage any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } at = {0};
    if (size > sizeof at) return (int)syscall(SYS_bind, fd, asked, size);
    memcpy(&at, asked, size);
    if (at.any.ss_family == AF_INET && at.v4.sin_addr.s_addr == INADDR_ANY)
        at.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (at.any.ss_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&at.v6.sin6_addr)) at.v6.sin6_addr = in6addr_loopback;
    return (int)syscall(SYS_bind, fd, &at, size);
}
