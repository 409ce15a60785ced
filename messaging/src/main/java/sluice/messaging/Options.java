package sluice.messaging;

import static java.util.Objects.requireNonNull;

import java.net.InetAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sluice.messaging.transport.Transport;

/** How to open an endpoint. Immutable: each method that takes a value returns a changed copy. */
public final class Options {
    /** The largest {@link #depth(int)}. */
    public static final int MAX_DEPTH = Transport.MAX_OPERATIONS / 2;

    private static final Options DEFAULTS = new Options(Provider.AUTO, null, 1024, true, null);

    private final Provider provider;
    private final @Nullable InetAddress host;
    private final int depth;
    private final boolean singleCopy;
    private final @Nullable String ofiProvider;

    private Options(
            Provider provider,
            @Nullable InetAddress host,
            int depth,
            boolean singleCopy,
            @Nullable String ofiProvider) {
        this.provider = provider;
        this.host = host;
        this.depth = depth;
        this.singleCopy = singleCopy;
        this.ofiProvider = ofiProvider;
    }

    public static Options defaults() {
        return DEFAULTS;
    }

    /** The default is {@link Provider#AUTO}. */
    public Options provider(Provider provider) {
        return new Options(requireNonNull(provider), host, depth, singleCopy, ofiProvider);
    }

    public Provider provider() {
        return provider;
    }

    /**
     * The address of this machine at which other nodes reach the endpoint. The default is that of the host name, or if that is
     * a loopback address, that of the first other interface.
     */
    public Options host(InetAddress host) {
        if (host.isAnyLocalAddress() || host.isMulticastAddress() || host.isLinkLocalAddress()) {
            throw new IllegalArgumentException(
                    "peers cannot connect to %s: give the address of one interface".formatted(host.getHostAddress()));
        }
        return new Options(provider, host, depth, singleCopy, ofiProvider);
    }

    public Optional<InetAddress> host() {
        return Optional.ofNullable(host);
    }

    /** How many sends, and how many receives, may be outstanding or unread in the completion queue. The default is 1,024. */
    public Options depth(int depth) {
        if (depth < 1 || depth > MAX_DEPTH) {
            throw new IllegalArgumentException("the depth must be from 1 to %d, not %d".formatted(MAX_DEPTH, depth));
        }
        return new Options(provider, host, depth, singleCopy, ofiProvider);
    }

    public int depth() {
        return depth;
    }

    /**
     * Whether shm may read a large message straight from its sender, with {@code process_vm_readv}. The default is true. Where
     * the call is refused, shm does without; turn it off where the call would be punished.
     */
    public Options singleCopy(boolean singleCopy) {
        return new Options(provider, host, depth, singleCopy, ofiProvider);
    }

    public boolean singleCopy() {
        return singleCopy;
    }

    /** Which of libfabric's providers {@link Provider#OFI} uses, such as "verbs". The default is the best that FI_PROVIDER allows. */
    public Options ofiProvider(String name) {
        return new Options(provider, host, depth, singleCopy, requireNonNull(name));
    }

    public Optional<String> ofiProvider() {
        return Optional.ofNullable(ofiProvider);
    }
}
