package sluice.node.user;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * Answers that are slow to get, each kept for a while. A question is asked on a system thread of its own, so one that
 * hangs holds up only those who have the same question. Safe across threads.
 */
public final class Recent<K, V> {
    private final Map<K, CompletableFuture<V>> answers = new ConcurrentHashMap<>();
    private final Duration freshFor;
    private final Duration patience;
    private final Function<K, V> ask;

    public Recent(Duration freshFor, Duration patience, Function<K, V> ask) {
        this.freshFor = freshFor;
        this.patience = patience;
        this.ask = ask;
    }

    /** {@code source} names who is asked, at the start of a failure's message. */
    public V get(K question, String source) throws IOException {
        try {
            return answers.computeIfAbsent(question, this::begin).get(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException silent) {
            throw new IOException(source + " did not answer within " + patience.toSeconds() + " s.", silent);
        } catch (ExecutionException failed) {
            throw new IOException(source + " failed: " + failed.getCause(), failed);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private CompletableFuture<V> begin(K question) {
        var answer = CompletableFuture.supplyAsync(
                () -> ask.apply(question), Thread.ofPlatform().daemon()::start);
        var _ = answer.whenCompleteAsync(
                (_, _) -> answers.remove(question),
                CompletableFuture.delayedExecutor(freshFor.toMillis(), TimeUnit.MILLISECONDS, Runnable::run));
        return answer;
    }
}
