package sluice.model.account;

import io.soabase.recordbuilder.core.RecordBuilder;
import sluice.model.event.Entry;

/** A user whom sacctmgr was told of, by login name. {@code defaultAccount} is empty while they have no association. */
@RecordBuilder
public record AccountUser(String name, String defaultAccount, AccountUser.AdminLevel adminLevel)
        implements Entry, AccountUserBuilder.With {

    /** Both levels above {@code NONE} make an administrator of the cluster. */
    public enum AdminLevel {
        NONE("None"),
        OPERATOR("Operator"),
        ADMINISTRATOR("Administrator");

        private final String text;

        AdminLevel(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    @Override
    public String key() {
        return name;
    }
}
