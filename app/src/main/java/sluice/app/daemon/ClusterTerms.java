package sluice.app.daemon;

import java.io.IOException;
import java.util.Map;
import sluice.app.home.Home;
import sluice.app.home.Role;
import sluice.model.config.Network;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.text.Digits;

/** What a controller tells a machine before that joins. */
public record ClusterTerms(boolean shared, int ownerUid, Network network) {
    public static ClusterTerms of(Map<String, String> facts) {
        return new ClusterTerms(
                Boolean.parseBoolean(facts.get("shared")),
                (int) Digits.value(facts.getOrDefault("owner", "")),
                Role.network(facts.getOrDefault("backends", Role.format(Network.DEFAULTS))));
    }

    public Map<String, String> asPairs() {
        return Map.of(
                "shared", Boolean.toString(shared),
                "owner", Integer.toUnsignedString(ownerUid),
                "backends", Role.format(network));
    }

    /** Refuses a daemon that could not run the cluster's jobs as their owners. */
    public void checkFor(Home home) throws IOException {
        int ours = Home.ourUid();
        if (shared && ours != 0) {
            throw new Refused(
                    Code.ACCESS_DENIED,
                    "That cluster serves every user, so only root may join a machine to it.",
                    "Run this command as root.");
        }
        if (ours != ownerUid) {
            throw new Refused(
                    Code.ACCESS_DENIED,
                    "That is the personal cluster of uid " + ownerUid + ", and you are uid " + ours + " here.",
                    "Join as that user, who must have the same uid on every machine.");
        }
        if (!shared && home.isShared()) {
            throw new Refused(
                    Code.BAD_VALUE,
                    "That is a personal cluster, and " + home.folder() + " serves every user.",
                    "Set SLUICE_HOME to another folder.");
        }
    }
}
