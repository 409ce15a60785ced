package sluice.messaging.ofi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sluice.messaging.libc.Libc;
import sluice.messaging.libc.Native;

/** The loaded library, and what it offers. Both are kept for as long as the process lives, since asking is slow. */
final class Libfabric {
    /** 1.9, whose structures later versions only extend. */
    private static final int API_VERSION = 1 << 16 | 9;

    private static final int SOCKADDR_IN_BYTES = 16;
    private static final int SOCKADDR_IN6_BYTES = 28;

    private static @Nullable Libfabric loaded;

    private final SymbolLookup symbols;
    private final Map<String, List<Long>> offers = new HashMap<>();

    private Libfabric(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    static synchronized Libfabric load() throws IOException {
        if (loaded == null) {
            Signals.askPsmToLeaveThem();
            loaded = new Libfabric(Native.load("libfabric.so.1", "install libfabric1, or set LD_LIBRARY_PATH"));
        }
        return loaded;
    }

    /**
     * The fi_info of the best provider with that name, or of any if it is empty. Of its interfaces, the one with the host's
     * address is preferred.
     */
    synchronized long choose(String provider, InetAddress host) throws IOException {
        List<Long> all = offers.get(provider);
        if (all == null) {
            all = ask(provider);
            offers.put(provider, all);
        }
        long best = all.getFirst();
        return all.stream()
                .filter(info -> providerOf(info).equals(providerOf(best)) && isAt(info, host))
                .findFirst()
                .orElse(best);
    }

    static String providerOf(long info) {
        return Native.stringAt(Field.FABRIC_PROVIDER.of(Field.INFO_FABRIC.of(info)));
    }

    MemorySegment function(String name) {
        return symbols.findOrThrow(name);
    }

    void check(String what, long status) throws IOException {
        if ((int) status < 0) throw new IOException("libfabric cannot " + what + ": " + explain(status));
    }

    /** Providers disagree about an error's sign. */
    String explain(long error) {
        return Native.stringAt(Native.call(function("fi_strerror"), Math.abs((int) error)));
    }

    private List<Long> ask(String provider) throws IOException {
        long hints = hints();
        long fabric = Field.INFO_FABRIC.of(hints);
        try (var arena = Arena.ofConfined()) {
            if (!provider.isEmpty())
                Field.FABRIC_PROVIDER.set(fabric, arena.allocateFrom(provider).address());
            MemorySegment first = arena.allocate(JAVA_LONG);
            int status = (int) Native.call(function("fi_getinfo"), API_VERSION, 0, 0, 0, hints, first.address());
            if (status == -Fi.ENODATA) {
                throw new IOException(
                        "libfabric has no provider " + (provider.isEmpty() ? "" : "'" + provider + "' ")
                                + "for reliable tagged messages here: see FI_PROVIDER, and `fi_info -t FI_EP_RDM -c FI_TAGGED`");
            }
            check("list its providers", status);
            List<Long> infos = new ArrayList<>();
            for (long info = first.get(JAVA_LONG, 0); info != 0; info = Field.INFO_NEXT.of(info)) infos.add(info);
            return infos;
        } finally {
            Field.FABRIC_PROVIDER.set(fabric, 0);
            Native.call(function("fi_freeinfo"), hints);
        }
    }

    private long hints() {
        long hints = Native.call(function("fi_dupinfo"), 0);
        Field.INFO_CAPS.set(hints, Fi.TAGGED);
        Field.INFO_MODE.set(hints, Fi.CONTEXT | Fi.CONTEXT2);
        Field.ENDPOINT_TYPE.set(Field.INFO_ENDPOINT.of(hints), Fi.EP_RDM);
        Field.ENDPOINT_MAX_MESSAGE.set(Field.INFO_ENDPOINT.of(hints), Packet.MAX_BYTES);
        Field.TX_ORDER.set(Field.INFO_TX.of(hints), Fi.ORDER_SAS);
        Field.RX_ORDER.set(Field.INFO_RX.of(hints), Fi.ORDER_SAS);
        long domain = Field.INFO_DOMAIN.of(hints);
        Field.DOMAIN_THREADING.set(domain, Fi.THREAD_DOMAIN);
        Field.DOMAIN_RESOURCES.set(domain, Fi.RM_ENABLED);
        Field.DOMAIN_MR_MODE.set(
                domain, Fi.MR_LOCAL | Fi.MR_VIRT_ADDR | Fi.MR_ALLOCATED | Fi.MR_PROV_KEY | Fi.MR_ENDPOINT);
        return hints;
    }

    private static boolean isAt(long info, InetAddress host) {
        byte[] wanted = host.getAddress();
        boolean four = wanted.length == 4;
        if (Field.INFO_SOURCE_BYTES.of(info) != (four ? SOCKADDR_IN_BYTES : SOCKADDR_IN6_BYTES)) return false;
        long address = Field.INFO_SOURCE.of(info) + (four ? 4 : 8);
        return Arrays.equals(wanted, Libc.memoryAt(address, wanted.length).toArray(JAVA_BYTE));
    }
}
