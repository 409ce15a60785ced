package sluice.pmi.pmix;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import sluice.pmi.Layout;

/** The one server of libpmix in this process. Requests come on the library's thread, from which no method may be called. */
final class Server {
    // Places in pmix_server_module_t, which grows with each version. What is left null, the library refuses.
    private static final int CLIENT_CONNECTED = 0;
    private static final int CLIENT_FINALIZED = 1;
    private static final int ABORT = 2;
    private static final int FENCE = 3;
    private static final int DIRECT_MODEX = 4;
    private static final int LOG = 17;
    private static final int JOB_CONTROL = 19;
    private static final int MODULE_SLOTS = 64;

    private static final int MAX_TEXT_CHARACTERS = 16_000;
    private static final Set<String> LOG_STREAMS = Set.of("pmix.log.stderr", "pmix.log.stdout");
    private static final Duration DISCONNECTION_PAUSE = Duration.ofMillis(1);
    private static final int MAX_DISCONNECTION_PAUSES = 1000;
    private static final int AF_INET = 2;
    private static final String ADDRESS_FILE = "address";

    private final Library library;
    private final Consumer<Request> requests;
    private final long onCollected = Native.function(this::onCollected);
    private final int port;

    /** It listens on loopback, and keeps its files in the folder. */
    Server(Library library, String hostName, Path folder, Consumer<Request> requests) throws IOException {
        this.library = library;
        this.requests = requests;
        Path addressFile = folder.resolve(ADDRESS_FILE);
        try (var settings = new Attributes(library)) {
            settings.text("pmix.srv.nspace", World.SERVER_NAMESPACE);
            settings.rank("pmix.srv.rank", 0);
            settings.text("pmix.hname", hostName);
            settings.text("pmix.srvr.tmpdir", folder.toString());
            settings.text("pmix.sys.tmpdir", folder.toString());
            settings.text("pmix.tcp.repuri", addressFile.toString());
            settings.flag("pmix.tcp.disipv6");
            settings.flag("pmix.srvr.share"); // Or each rank would explore the hardware for itself.
            library.check("PMIx_server_init", module(), settings.finish(), settings.count());
        }
        String address = Files.readAllLines(addressFile).getFirst();
        port = Integer.parseInt(address.substring(address.lastIndexOf(':') + 1));
    }

    int port() {
        return port;
    }

    /** Admits the world's ranks of this node, as this process's user. {@code scratch} is for their own files. */
    void register(World world, Path scratch) {
        Layout layout = world.layout();
        List<Integer> localRanks = layout.localRanks();
        try (var job = new Attributes(library);
                Arena arena = Arena.ofConfined()) {
            job.text("pmix.jobid", layout.name());
            job.number("pmix.univ.size", layout.size());
            job.number("pmix.job.size", layout.size());
            job.number("pmix.max.size", layout.size());
            job.number("pmix.job.napps", 1);
            job.number("pmix.appnum", 0);
            job.text("pmix.tmpdir", scratch.toString());
            job.text("pmix.nsdir", scratch.toString());
            job.flag("pmix.tdir.rmclean");
            job.map("pmix.nmap", "PMIx_generate_regex", String.join(",", world.hostNames()));
            job.map("pmix.pmap", "PMIx_generate_ppn", ranksByNode(world));
            long namespace = Library.proc(arena, world.namespace(), Library.WILDCARD);
            library.check("PMIx_server_register_nspace", namespace, localRanks.size(), job.finish(), job.count());
            long uid = Native.call(Native.libc("geteuid"));
            long gid = Native.call(Native.libc("getegid"));
            for (int rank : localRanks) {
                library.check("PMIx_server_register_client", Library.proc(arena, world.namespace(), rank), uid, gid);
            }
        }
    }

    /**
     * Returns whether the library has seen the end of every connection, which takes a moment after a step's end. If it has not,
     * {@link #deregister} closes them behind the back of its event loop, which then ignores later clients.
     */
    boolean awaitDisconnections() throws InterruptedException {
        for (int pause = 0; pause < MAX_DISCONNECTION_PAUSES; pause++) {
            if (!hasConnections()) return true;
            Thread.sleep(DISCONNECTION_PAUSE);
        }
        return false;
    }

    /** Drops the world's keys, and removes the files that its ranks have asked to have removed. */
    void deregister(World world) {
        for (int rank : world.layout().localRanks()) callFor("PMIx_server_deregister_client", world.namespace(), rank);
        callFor("PMIx_server_deregister_nspace", world.namespace(), Library.WILDCARD);
    }

    /** A {@link Request.Collected} with the token follows, once the rank has committed its data. */
    void collect(World world, int rank, long token) {
        try (Arena arena = Arena.ofConfined()) {
            long proc = Library.proc(arena, world.namespace(), rank);
            library.check("PMIx_server_dmodex_request", proc, onCollected, token);
        }
    }

    /** Returns once the library's thread has done a job that changes nothing. */
    void awaitTurn() {
        callFor("PMIx_server_deregister_client", "nobody", 0);
    }

    /** Nothing else in this process uses TCP. */
    private static boolean hasConnections() {
        long getpeername = Native.libc("getpeername");
        try (Arena arena = Arena.ofConfined()) {
            long family = arena.allocate(ValueLayout.JAVA_SHORT).address();
            for (String descriptor : Objects.requireNonNull(new File("/proc/self/fd").list())) {
                long room =
                        arena.allocateFrom(ValueLayout.JAVA_INT, Short.BYTES).address();
                int status = (int) Native.call(getpeername, Integer.parseInt(descriptor), family, room);
                if (status == 0 && Native.shortAt(family) == AF_INET) return true;
            }
            return false;
        }
    }

    private void callFor(String function, String namespace, int rank) {
        try (Arena arena = Arena.ofConfined()) {
            library.call(function, Library.proc(arena, namespace, rank));
        }
    }

    /** As in {@code 0,2;1,3}. */
    private static String ranksByNode(World world) {
        List<StringJoiner> nodes = new ArrayList<>();
        while (nodes.size() < world.hostNames().size()) nodes.add(new StringJoiner(","));
        int rank = 0;
        for (int node : world.layout().nodeOfRank()) nodes.get(node).add(Integer.toString(rank++));
        var all = new StringJoiner(";");
        for (StringJoiner node : nodes) all.add(node.toString());
        return all.toString();
    }

    private long module() {
        long[] slots = new long[MODULE_SLOTS];
        slots[CLIENT_CONNECTED] = Native.function(this::onConnected);
        slots[CLIENT_FINALIZED] = Native.function(this::onFinalized);
        slots[ABORT] = Native.function(this::onAbort);
        slots[FENCE] = Native.function(this::onFence);
        slots[DIRECT_MODEX] = Native.function(this::onDirectModex);
        slots[LOG] = Native.function(this::onLog);
        // The library clears up after ranks by itself, but only for a host that has this function.
        slots[JOB_CONTROL] = Native.function(_ -> Library.NOT_SUPPORTED);
        MemorySegment module = Arena.global().allocateFrom(ValueLayout.JAVA_LONG, slots);
        return module.address();
    }

    /** (proc, object, callback, argument) */
    private int onConnected(long[] words) {
        requests.accept(new Request.Joined(Library.rankOf(words[0])));
        return Library.DONE;
    }

    /** (proc, object, callback, argument) */
    private int onFinalized(long[] words) {
        return take(new Request.Finalizing(Library.rankOf(words[0]), new Request.Reply(words[2], words[3])));
    }

    /** (proc, object, status, text, targets, target count, callback, argument) */
    private int onAbort(long[] words) {
        return take(new Request.Abort(Library.rankOf(words[0]), (int) words[2], textAt(words[3])));
    }

    /** (proc, info, info count, directives, directive count, callback, argument) */
    private int onLog(long[] words) {
        List<String> texts = new ArrayList<>();
        for (long text : Attributes.strings(words[1], words[2], LOG_STREAMS)) texts.add(textAt(text));
        return take(new Request.Log(texts, new Request.Reply(words[5], words[6])));
    }

    /** (procs, proc count, info, info count, data, data bytes, callback, argument) */
    private int onFence(long[] words) {
        List<Request.Proc> members = new ArrayList<>();
        for (long i = 0; i < words[1]; i++) members.add(procAt(words[0] + i * Library.PROC_BYTES));
        byte[] data = dataAt(words[4], words[5]);
        Native.call(Library.FREE, words[4]);
        return take(new Request.Fence(members, data, new Request.Reply(words[6], words[7])));
    }

    /** (proc, info, info count, callback, argument) */
    private int onDirectModex(long[] words) {
        return take(new Request.Get(procAt(words[0]), new Request.Reply(words[3], words[4])));
    }

    /** (status, data, data bytes, argument) */
    private int onCollected(long[] words) {
        return take(new Request.Collected(words[3], (int) words[0], dataAt(words[1], words[2])));
    }

    private int take(Request request) {
        requests.accept(request);
        return Library.SUCCESS;
    }

    private static Request.Proc procAt(long proc) {
        return new Request.Proc(Library.namespaceOf(proc), Library.rankOf(proc));
    }

    private static String textAt(long address) {
        String text = Native.stringAt(address);
        return text.substring(0, Math.min(text.length(), MAX_TEXT_CHARACTERS));
    }

    private static byte[] dataAt(long address, long count) {
        if (count > Wire.MAX_DATA_BYTES) {
            throw new IllegalStateException("its ranks have put more than " + (Wire.MAX_DATA_BYTES >> 20) + " MiB");
        }
        return Native.bytesAt(address, count);
    }
}
