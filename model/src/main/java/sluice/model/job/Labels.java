package sluice.model.job;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** The names and remarks that a job carries. Admission fills in the account and the QOS. */
@RecordBuilder
public record Labels(
        @Nullable String account,
        @Nullable String qos,
        @Nullable String wckey,
        @Nullable String comment,
        @Nullable String adminComment,
        @Nullable String extra,
        @Nullable String reservation)
        implements LabelsBuilder.With {
    public static final String DEFAULT_QOS = "normal";
    public static final Labels NONE = new Labels(null, null, null, null, null, null, null);
}
