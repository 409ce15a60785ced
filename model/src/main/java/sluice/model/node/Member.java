package sluice.model.node;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import sluice.model.event.Entry;

/**
 * A machine that has joined the cluster. The nodes that the controller's own machine runs are not members.
 *
 * @param administrator whether administrators may act from it
 * @param fingerprint of the one key that speaks for it
 */
@RecordBuilder
public record Member(
        String name,
        Member.Role role,
        boolean administrator,
        String fingerprint,
        @Nullable Instant revokedAt) implements Entry, MemberBuilder.With {
    public enum Role {
        COMPUTE,
        /** Submits jobs, and runs none. */
        LOGIN
    }

    public Member(String name, Role role, boolean administrator, String fingerprint) {
        this(name, role, administrator, fingerprint, null);
    }

    public boolean revoked() {
        return revokedAt != null;
    }

    @Override
    public String key() {
        return name;
    }
}
