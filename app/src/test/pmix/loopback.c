// To be preloaded. MPI libraries listen on every address and have no setting for it; this holds them to loopback.
#include <netinet/in.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int fd, const struct sockaddr *asked, socklen_t size) {
    union {
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } own;
    if (size > sizeof own) return (int)syscall(SYS_bind, fd, asked, size);
    memcpy(&own, asked, size);
    if (asked->sa_family == AF_INET && own.v4.sin_addr.s_addr == INADDR_ANY)
        own.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (asked->sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&own.v6.sin6_addr)) own.v6.sin6_addr = in6addr_loopback;
    return (int)syscall(SYS_bind, fd, &own, size);
}
