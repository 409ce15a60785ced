package sluice.model.account;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.model.event.Entry;

/**
 * An account's place in the tree, or a user's place in an account. It holds only what was set on it; {@link Directory}
 * works out what it inherits.
 *
 * @param id 0 until the core has given it one
 * @param user empty for the account's own
 * @param partition empty unless it holds for one partition alone
 * @param parent the account above an account; empty for the root account, and for a user
 * @param qos the QOS that it may use: plain names replace its parent's, and those after + or - amend them
 */
@RecordBuilder
public record Association(
        int id,
        String account,
        String user,
        String partition,
        String parent,
        int shares,
        @Nullable Long priority,
        List<String> qos,
        @Nullable String defaultQos,
        Caps caps)
        implements Entry, AssociationBuilder.With {
    /** Fairshare=parent. */
    public static final int PARENT_SHARES = Integer.MAX_VALUE;

    public static Association ofAccount(String account, String parent) {
        return new Association(0, account, "", "", parent, 1, null, List.of(), null, Caps.NONE);
    }

    public static Association ofUser(String account, String user, String partition) {
        return new Association(0, account, user, partition, "", 1, null, List.of(), null, Caps.NONE);
    }

    /** The name in an item of a list of QOS. */
    public static String unsigned(String item) {
        return item.startsWith("+") || item.startsWith("-") ? item.substring(1) : item;
    }

    public boolean isAccount() {
        return user.isEmpty();
    }

    public boolean isRoot() {
        return isAccount() && account.equals(Account.ROOT);
    }

    /** The account directly above it; empty for the root. */
    public String above() {
        return isAccount() ? parent : account;
    }

    public Holder holder() {
        return Holder.user(account, user, partition);
    }

    @Override
    public String key() {
        return holder().key();
    }
}
