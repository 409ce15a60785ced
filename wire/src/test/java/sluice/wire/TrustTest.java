package sluice.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static sluice.model.node.Member.Role.COMPUTE;
import static sluice.model.node.Member.Role.LOGIN;
import static sluice.wire.Checks.assertRefused;
import static sluice.wire.Checks.await;
import static sluice.wire.Checks.next;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.model.config.Network;
import sluice.model.job.JobId;
import sluice.model.node.Member;
import sluice.model.node.NodeOrder;
import sluice.model.refusal.Code;
import sluice.model.step.StepId;
import sluice.model.step.StepKey;
import sluice.model.step.StopCause;
import sluice.wire.trust.Authority;
import sluice.wire.trust.Identity;
import sluice.wire.trust.Token;

class TrustTest extends OnASite {
    private static final Duration LONG = Duration.ofSeconds(30);

    @Test
    void oneTokenJoinsManyMachinesEachWithAKeyThatOnlyItsOwnerCanRead() throws IOException {
        String token = Tokens.mint(site.folder("hub"), Tokens.DEFAULT_LIFETIME, true, false);
        for (String name : List.of("n1", "n2", "n1")) {
            var facts = Joining.join(
                    site.folder(name), site.hub.endpoint(), token + "\n", name, COMPUTE, Network.DEFAULTS, _ -> {});
            assertEquals(Site.FACTS, facts);
        }
        String key = Identity.ofMember(site.folder("n1"), site.clock).fingerprint();
        assertEquals(new Member("n1", COMPUTE, true, key), site.members.get("n1"));
        assertNotEquals(key, site.members.get("n2").fingerprint());
        for (String file : List.of("n1/node.pem", "hub/authority.pem", "hub/controller.pem")) {
            assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(site.folder(file))));
        }
    }

    @Test
    void eachKindOfBadTokenHasItsOwnRefusal() {
        Token good = site.token();
        String text = good.format();
        for (String mangled : List.of("", "secret", "sluice1.", text.substring(0, 60), text + "A", text + "!")) {
            assertRefused(Code.BAD_VALUE, "not a valid token", () -> Token.parse(mangled));
        }
        Token foreign = Authority.openOrCreate(site.folder("other"), site.clock).mint(LONG, false, false);
        assertRefused(Code.ACCESS_DENIED, "another cluster's. It was not sent", () -> join("n1", foreign));
        Token.Terms terms = good.terms();
        var raised = new Token(
                new Token.Terms(terms.authority(), terms.issued(), terms.expires(), true, false), good.secret());
        assertRefused(Code.ACCESS_DENIED, "did not issue it", () -> join("n1", raised));
        Token limited = Authority.open(site.folder("hub"), site.clock).mint(LONG, false, true);
        assertRefused(Code.ACCESS_DENIED, "compute nodes only", () -> site.join("n1", "n1", LOGIN, limited));
        site.skipped = Tokens.DEFAULT_LIFETIME;
        assertRefused(Code.ACCESS_DENIED, "expired at", () -> join("n1", good));
        assertEquals(0, site.members.size());
        assertRefused(Code.ACCESS_DENIED, "has not joined", () -> Identity.ofMember(site.folder("n1"), site.clock));
    }

    @Test
    void aMachineThatDislikesTheFactsIsNotEnrolled() {
        String token = site.token().format();
        assertThrows(
                IllegalStateException.class,
                () -> Joining.join(site.folder("n1"), site.hub.endpoint(), token, "n1", LOGIN, Network.DEFAULTS, _ -> {
                    throw new IllegalStateException();
                }));
        assertEquals(0, site.members.size());
    }

    @Test
    void aTokenTakesOverANameOnlyIfItWasMadeAfterThatMachineWent() {
        Token old = site.token();
        Uplink first = site.login("l1");
        assertRefused(Code.INVALID_NODE_NAME, "is taken", () -> site.join("twin", "l1", LOGIN, site.token()));
        first.close();
        assertEquals("l1", next(site.losses));
        assertRefused(Code.INVALID_NODE_NAME, "is taken", () -> site.join("twin", "l1", LOGIN, old));
        site.join("twin", "l1", LOGIN, site.token());
        assertRefused(Code.ACCESS_DENIED, "no longer a member", () -> site.login("l1"));
    }

    @Test
    void aRevokedNodeIsCutOffStopsItsStepsAndNeedsANewToken() {
        Token old = site.token();
        var agent = new FakeAgent("n1");
        var step = new StepKey(new JobId(1), 0, StepId.BATCH);
        agent.steps.put(step, new FakeStep());
        Uplink uplink = site.compute(agent);
        site.revoke("n1");
        assertFalse(site.hub.isConnected("n1"));
        assertEquals(
                new NodeOrder.Stop("n1", step, StopCause.ABANDONED),
                next(agent.deliveries).order());
        assertRefused(
                Code.ACCESS_DENIED,
                "n1 was revoked",
                () -> uplink.session(Site.ADA, "id", () -> false).config());
        assertRefused(Code.ACCESS_DENIED, "revoked after this token", () -> site.join("again", "n1", COMPUTE, old));
        site.skipped = Duration.ofSeconds(1);
        site.join("again", "n1", COMPUTE, site.token());
        assertFalse(site.members.get("n1").revoked());
    }

    @Test
    void aLeaseRenewsItselfAndSoDoesOneThatRanOutWhileItsMachineWasOff() {
        site.hurry();
        Uplink running = site.login("l1");
        Instant first = running.leaseEnd();
        site.skipped = Duration.ofHours(13);
        await(() -> running.leaseEnd().isAfter(first.plus(Duration.ofHours(12))));
        running.close();
        site.skipped = Duration.ofDays(90);
        site.login("l1");
        assertTrue(Identity.ofMember(site.folder("l1"), site.clock).leaseEnd().isAfter(site.clock.instant()));
    }

    @Test
    void anotherVersionIsRefusedWithBothVersionsAndTheRemedy() {
        site.join("l1", "l1", LOGIN, site.token());
        site.tuning = site.tuning.withVersion("0-old");
        String words =
                "speaks version '" + Version.CURRENT + "' of the protocol, and this machine version '0-old'. Run the";
        assertRefused(Code.UNSUPPORTED, words, () -> join("n1", site.token()));
        assertRefused(Code.UNSUPPORTED, words, () -> site.login("l1"));
    }

    @Test
    void aControllerOfAnOlderEpochIsRefused() {
        site.stopHub();
        site.startHub();
        Uplink uplink = site.login("l1");
        site.stopHub();
        site.epoch = 1;
        site.startHub();
        await(() -> uplink.trouble()
                .filter(why -> why.cause().contains("has epoch 1, and this machine has obeyed one of epoch 2"))
                .isPresent());
    }

    private void join(String name, Token token) {
        site.join(name, name, COMPUTE, token);
    }
}
