package sluice.model.config;

import java.util.List;

/**
 * How the machines talk.
 *
 * @param backends the first that the machine has is used
 */
public record Network(List<Network.Backend> backends) {
    public static final Network DEFAULTS = new Network(List.of(Backend.EPOLL, Backend.NIO));

    public enum Backend {
        IO_URING,
        EPOLL,
        NIO
    }

    public Network {
        backends = List.copyOf(backends);
    }
}
