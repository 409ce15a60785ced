package sluice.app.failover;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class TenureTest {
    private final long taken = System.nanoTime();
    private final Semaphore wishes = new Semaphore(0);
    private final Tenure tenure = new Tenure(taken, Duration.ofHours(1), wishes::release);

    private CompletableFuture<Boolean> waiting() {
        var answer = CompletableFuture.supplyAsync(tenure::awaitRenewal, Thread::startVirtualThread);
        wishes.acquireUninterruptibly();
        assertTrue(tenure.seemsToHold());
        return answer;
    }

    @Test
    void aRenewalThatIsAskedForLaterConfirmsALeader() {
        CompletableFuture<Boolean> answer = waiting();
        tenure.renewed(System.nanoTime() + 1);
        assertTrue(answer.join());
    }

    @Test
    void aLeaderThatHasEndedIsNotConfirmed() {
        CompletableFuture<Boolean> answer = waiting();
        tenure.end();
        assertFalse(answer.join());
        assertFalse(tenure.seemsToHold());
    }

    @Test
    void anEarlierRenewalConfirmsNothing() {
        assertFalse(new Tenure(System.nanoTime(), Duration.ofMillis(50), () -> {}).awaitRenewal());
    }
}
