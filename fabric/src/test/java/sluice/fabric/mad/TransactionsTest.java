package sluice.fabric.mad;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.Smp;

class TransactionsTest {
    private static final long TIMEOUT = 1_000_000;

    private final Window window = new Window(4);
    private final SendQueue queue = new SendQueue(window);
    private final Transactions transactions =
            new Transactions(new Pacing(4, Duration.ofNanos(TIMEOUT), 3, 10), queue, window);

    @Test
    void noMoreThanTheWindowIsInFlight() {
        Transaction first = ask(1);
        for (int port = 2; port <= 5; port++) ask(Route.LOCAL.then(port), Smp.PORT_INFO, port);
        Mad sent = attempt(0);
        for (int port = 2; port <= 4; port++) assertEquals(port, attempt(0).modifier());
        assertNull(transactions.nextAttempt(0));

        assertSame(first, transactions.answered(sent.response(Mad.GET_RESPONSE, 0)));
        assertEquals(5, attempt(0).modifier());
    }

    @Test
    void theWindowGrowsWithAnswersUpToItsLimitAndATimeoutHalvesIt() {
        var wide = new Window(40);
        assertEquals(4, roomIn(wide));
        for (int answers = 0; answers < 2_000; answers++) wide.answered();
        assertEquals(40, roomIn(wide));
        wide.timedOut();
        assertEquals(20, roomIn(wide));
    }

    @Test
    void aRequestFailsAfterItsTimeoutsAndFreesItsPlace() {
        Transaction doomed = ask(1);
        for (int attempt = 0; attempt < 3; attempt++) {
            attempt(attempt * TIMEOUT);
            transactions.expire((attempt + 1) * TIMEOUT - 1);
            assertNull(transactions.nextAttempt(0));
            assertEquals(List.of(), transactions.takeFailed());
            transactions.expire((attempt + 1) * TIMEOUT);
        }
        assertEquals(List.of(doomed), transactions.takeFailed());
        ask(2);
        ask(3);
        assertEquals(List.of(2, 3), List.of(attempt(0).modifier(), attempt(0).modifier()));
    }

    @Test
    void lossesThatCostNoTimeAreBorneLonger() {
        Transaction doomed = ask(1);
        for (int attempt = 0; attempt < 10; attempt++) {
            Mad sent = attempt(0);
            transactions.returned(attempt % 2 == 0 ? sent : sent.response(Mad.GET_RESPONSE, 0), 1);
        }
        assertEquals(List.of(doomed), transactions.takeFailed());
    }

    @Test
    void aLateAnswerToAnEarlierAttemptCountsOnce() {
        Transaction slow = ask(1);
        Mad early = attempt(0);
        transactions.expire(TIMEOUT);
        Mad late = attempt(TIMEOUT);
        assertNotEquals(early.transactionId(), late.transactionId());
        transactions.returned(early, TIMEOUT);
        assertNull(transactions.nextAttempt(TIMEOUT));

        assertSame(slow, transactions.answered(early.response(Mad.GET_RESPONSE, 0)));
        assertNull(transactions.answered(late.response(Mad.GET_RESPONSE, 0)));
    }

    @Test
    void aBusyAgentIsAskedAgainAfterTheTimeout() {
        ask(1);
        assertNull(transactions.answered(attempt(0).response(Mad.GET_RESPONSE, Mad.STATUS_BUSY)));
        assertNull(transactions.nextAttempt(0));
        transactions.expire(TIMEOUT);
        assertEquals(1, attempt(TIMEOUT).modifier());
    }

    @Test
    void aCancelledRequestIsNotSentAndFreesItsPlace() {
        ask(1).answer.cancel(false);
        ask(2).answer.cancel(false);
        ask(3);
        assertEquals(3, attempt(0).modifier());
    }

    @Test
    void aNodeIsAskedTwoThingsAtOnceAndOthersDoNotWaitForIt() {
        for (int modifier = 1; modifier <= 3; modifier++) ask(modifier);
        ask(Route.LOCAL.then(1), Smp.PORT_INFO, 4);
        Mad first = attempt(0);
        assertEquals(List.of(2, 4), List.of(attempt(0).modifier(), attempt(0).modifier()));
        assertNull(transactions.nextAttempt(0));

        transactions.answered(first.response(Mad.GET_RESPONSE, 0));
        assertEquals(3, attempt(0).modifier());
    }

    @Test
    void whatWaitsToAskASilentNodeTheSameFailsWithoutBeingSent() {
        List<Transaction> doomed = List.of(ask(1), ask(2), ask(3), ask(4));
        ask(Route.LOCAL, Smp.NODE_INFO, 5);
        for (int round = 0; round < 3; round++) {
            attempt(round * TIMEOUT);
            attempt(round * TIMEOUT);
            transactions.expire((round + 1) * TIMEOUT);
        }
        assertEquals(Set.copyOf(doomed), Set.copyOf(transactions.takeFailed()));
        assertEquals(5, attempt(0).modifier());
    }

    private static int roomIn(Window window) {
        int room = 0;
        for (; window.hasRoom(); room++) window.enter();
        for (int i = 0; i < room; i++) window.leave();
        return room;
    }

    private Transaction ask(int modifier) {
        return ask(Route.LOCAL, Smp.PORT_INFO, modifier);
    }

    private Transaction ask(Route route, int attribute, int modifier) {
        var transaction = new Transaction(Smp.get(route, attribute, modifier));
        queue.offerRequest(transaction);
        return transaction;
    }

    private Mad attempt(long nowNanos) {
        return transactions.nextAttempt(nowNanos).mad();
    }
}
