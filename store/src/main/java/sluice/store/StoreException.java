package sluice.store;

import org.jspecify.annotations.Nullable;

/** The store could not do something. The message names the file and the cause, and is fit to show. */
public sealed class StoreException extends RuntimeException permits DamagedStore {
    private static final long serialVersionUID = 1;

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
