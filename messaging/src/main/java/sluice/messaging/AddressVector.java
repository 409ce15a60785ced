package sluice.messaging;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An endpoint's peers, numbered from 0 in the order of insertion. A peer is connected when an operation first names it. */
public final class AddressVector {
    /** As the source of a receive or a peek: any peer. */
    public static final int ANY = -1;

    /** As the sender in a completion: a holder of the secret whose address had not been inserted. */
    public static final int UNKNOWN = -2;

    /** The most addresses in one vector. */
    public static final int MAX_SIZE = 1 << 20;

    private final Engine engine;
    private final List<Address> addresses = new ArrayList<>();
    private final List<Provider> providers = new ArrayList<>();
    private final Map<Long, Integer> numbers = new HashMap<>();

    AddressVector(Engine engine) {
        this.engine = engine;
    }

    /**
     * Gives the peer its number, or returns the one that it has. The endpoint's own address is as good as any other.
     *
     * @throws IllegalArgumentException if no provider of this endpoint can reach it
     */
    public int insert(Address address) {
        return engine.locked(() -> {
            Integer known = numbers.get(address.routes().id());
            if (known != null) return known;
            int peer = addresses.size();
            if (peer == MAX_SIZE) throw new IllegalStateException("an endpoint has at most " + MAX_SIZE + " peers");
            providers.add(engine.transport.insert(peer, address.routes()));
            addresses.add(address);
            numbers.put(address.routes().id(), peer);
            return peer;
        });
    }

    public int size() {
        return engine.locked(addresses::size);
    }

    public Address address(int peer) {
        return engine.locked(() -> addresses.get(checked(peer)));
    }

    /** The provider that was chosen for the peer. Never {@link Provider#AUTO}. */
    public Provider provider(int peer) {
        return engine.locked(() -> providers.get(checked(peer)));
    }

    /**
     * Parts with the peer for good. To each end it is as if the other had died. Its number is not given again. It may wait as {@link
     * Endpoint#close} does.
     */
    public void disconnect(int peer) {
        engine.enter();
        try {
            engine.transport.disconnect(checked(peer));
        } finally {
            engine.leave();
        }
    }

    int checked(int peer) {
        if (peer >= 0 && peer < addresses.size()) return peer;
        throw new IllegalArgumentException(
                "there is no peer %d among the %d whose addresses were inserted".formatted(peer, addresses.size()));
    }

    int checkedSource(int source) {
        return source == ANY ? ANY : checked(source);
    }
}
