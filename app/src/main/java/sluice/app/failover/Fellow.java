package sluice.app.failover;

import java.util.Map;
import java.util.TreeMap;
import sluice.app.daemon.ClusterTerms;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.store.postgres.Leadership;
import sluice.wire.link.Endpoint;

/** A controller, as the database's list has it. */
record Fellow(Endpoint address, String host, String folder, String pid, ClusterTerms terms) {
    static Fellow of(Leadership.Peer peer) {
        Map<String, String> facts = peer.candidate().facts();
        return new Fellow(
                Endpoint.parse(facts.getOrDefault("address", "")),
                facts.getOrDefault("host", ""),
                facts.getOrDefault("home", ""),
                facts.getOrDefault("pid", ""),
                ClusterTerms.of(facts));
    }

    Map<String, String> asFacts() {
        var facts = new TreeMap<>(terms.asPairs());
        facts.putAll(Map.of("address", address.toString(), "host", host, "home", folder, "pid", pid));
        return facts;
    }

    /** Refuses to run beside a controller whose place this one could not take. */
    void checkAgainst(Fellow other) {
        if (terms.shared() != other.terms.shared() || terms.ownerUid() != other.terms.ownerUid()) {
            throw new Refused(
                    Code.ACCESS_DENIED,
                    "The controller at " + other + " serves "
                            + (other.terms.shared() ? "every user." : "uid " + other.terms.ownerUid() + " alone."),
                    other.terms.shared()
                            ? "Run this as root, with --shared."
                            : "Run this as that user, without --shared.");
        }
        if (!host.equals(other.host) && (isLoopback() || other.isLoopback())) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "The controller at " + other
                            + " is on another machine, and one of the two listens on loopback only.",
                    "Start both with --listen HOST:PORT.");
        }
    }

    private boolean isLoopback() {
        return address.host().matches("localhost|127\\..*|::1");
    }

    @Override
    public String toString() {
        return address + " (pid " + pid + " on " + host + ", in " + folder + ")";
    }
}
