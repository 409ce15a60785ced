package sluice.model.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** What the site has chosen for options that a command leaves out. */
@RecordBuilder
public record CommandDefaults(
        boolean appendOutput,
        boolean killOnBadExit,
        int waitSeconds,
        @Nullable String srunProlog,
        @Nullable String srunEpilog)
        implements CommandDefaultsBuilder.With {
    public static final CommandDefaults NONE = new CommandDefaults(false, false, 0, null, null);
}
