package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;

/** What AccountingStorageEnforce asks for, with all that each of its flags implies. */
@RecordBuilder
public record Enforcement(boolean associations, boolean limits, boolean qos, boolean safe)
        implements EnforcementBuilder.With {
    public static final Enforcement NONE = new Enforcement(false, false, false, false);
}
