package sluice.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import sluice.messaging.launcher.Launcher;
import sluice.messaging.shm.ShmMedium;

/**
 * The tasks of one {@code srun} or {@code mpiexec}, each with an endpoint whose peer numbers are the ranks. Outside any launcher
 * it is a world of one. Their secret travels through the launcher's PMI or PMIx alone.
 *
 * {@snippet :
 * try (var ranks = Ranks.join()) {
 *     if (ranks.rank() == 0) ranks.messenger().send(1, TAG, buffer);
 *     if (ranks.rank() == 1) ranks.messenger().receive(0, TAG, buffer);
 * }
 * }
 *
 * A failure of the launcher, or of the endpoint's opening, is an UncheckedIOException.
 */
public final class Ranks implements AutoCloseable {
    /** The most bytes, in UTF-8, of a text for {@link #gather}. */
    public static final int MAX_TEXT_BYTES = 720;

    private static final String SECRET_KEY = "sluice-secret";
    private static final AtomicBoolean JOINED = new AtomicBoolean();

    private final Launcher launcher;
    private final Endpoint endpoint;
    private int gatherings;
    private boolean closed;

    private interface Fence {
        void await() throws IOException;
    }

    Ranks(Launcher launcher, Options options) throws IOException {
        this.launcher = launcher;
        if (rank() == 0) launcher.put(SECRET_KEY, Secret.random().encode());
        List<String> nodes = gather(Long.toHexString(ShmMedium.thisNode()), launcher::fence);
        // Tasks that need no port open none.
        boolean portless = Set.copyOf(nodes).size() == 1 && options.provider() == Provider.AUTO;
        endpoint = Endpoint.open(
                Secret.decode(launcher.get(0, SECRET_KEY)), portless ? options.provider(Provider.SHM) : options);
        try {
            for (String address : gather(endpoint.address().toString(), launcher::fence))
                endpoint.peers().insert(Address.parse(address));
        } catch (IOException | RuntimeException failure) {
            endpoint.close();
            throw failure;
        }
    }

    /** Returns when every task has called it. A process that a launcher started can join once. */
    public static Ranks join() {
        return join(Options.defaults());
    }

    /** All tasks must choose the same provider. */
    public static Ranks join(Options options) {
        if (JOINED.getAndSet(true)) {
            throw new IllegalStateException("this process has joined its ranks before: keep that Ranks, and share it");
        }
        try {
            Launcher launcher = Launcher.of(System.getenv());
            if (launcher.isAbsent()) JOINED.set(false);
            return new Ranks(launcher, options);
        } catch (IOException failure) {
            throw new UncheckedIOException("cannot join the other tasks: " + failure.getMessage(), failure);
        }
    }

    /** This task's number, from 0. */
    public int rank() {
        return launcher.rank();
    }

    public int size() {
        return launcher.size();
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    public Messenger messenger() {
        return endpoint.messenger();
    }

    /** Waits until all tasks have called it, and moves messages meanwhile. It goes through the launcher, so it takes milliseconds. */
    public synchronized void barrier() {
        checkOpen();
        try {
            fenceWithProgress();
        } catch (IOException failure) {
            throw lost(failure);
        }
    }

    /** A {@link #barrier} that gives every task the short text of each, by rank. It is for settings and results. */
    public synchronized List<String> gather(String text) {
        checkOpen();
        try {
            return gather(text, this::fenceWithProgress);
        } catch (IOException failure) {
            throw lost(failure);
        }
    }

    /**
     * Closes the endpoint, and takes leave of the launcher. It does not wait for the others, who may be waiting for a task that is
     * leaving because of an exception. They still receive what it has sent.
     */
    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        endpoint.close();
        try {
            launcher.close();
        } catch (IOException failure) {
            throw lost(failure);
        }
    }

    private List<String> gather(String text, Fence fence) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length > MAX_TEXT_BYTES) {
            throw new IllegalArgumentException(
                    "gather takes at most %d bytes: send a message".formatted(MAX_TEXT_BYTES));
        }
        String key = "sluice-" + gatherings++;
        // PMI has no empty value, and no way to quote.
        launcher.put(key, "." + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes));
        fence.await();
        List<String> texts = new ArrayList<>();
        for (int rank = 0; rank < size(); rank++) {
            texts.add(new String(
                    Base64.getUrlDecoder().decode(launcher.get(rank, key).substring(1)), UTF_8));
        }
        return List.copyOf(texts);
    }

    /**
     * Another task may need a message of ours before it can come. The fence goes to another thread, and not the messages, since
     * their buffers may be confined to this one.
     */
    private void fenceWithProgress() throws IOException {
        var fence = new FutureTask<>(() -> {
            launcher.fence();
            return true;
        });
        Thread.ofPlatform().name("sluice-ranks-fence").daemon().start(fence);
        endpoint.engine().progressDuring(fence);
        if (fence.state() == Future.State.FAILED) {
            throw new IOException(fence.exceptionNow().getMessage(), fence.exceptionNow());
        }
    }

    private void checkOpen() {
        if (closed) throw new IllegalStateException("the ranks are closed");
    }

    private static UncheckedIOException lost(IOException failure) {
        return new UncheckedIOException("cannot reach the other tasks: " + failure.getMessage(), failure);
    }
}
