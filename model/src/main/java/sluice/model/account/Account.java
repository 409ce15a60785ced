package sluice.model.account;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import sluice.model.event.Entry;

/**
 * What jobs are charged to. Its place in the tree and its limits are those of its {@link Association}.
 *
 * @param coordinators the users who manage it and the accounts beneath it
 */
@RecordBuilder
public record Account(String name, String description, String organization, List<String> coordinators)
        implements Entry, AccountBuilder.With {
    public static final String ROOT = "root";

    @Override
    public String key() {
        return name;
    }
}
