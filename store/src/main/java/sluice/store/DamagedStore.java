package sluice.store;

import org.jspecify.annotations.Nullable;

/** What the store holds is not what was written, so trying again is of no use. */
public final class DamagedStore extends StoreException {
    private static final long serialVersionUID = 1;

    private final String damage;

    public DamagedStore(String damage, @Nullable Throwable cause) {
        this(damage, "`sluice restore FILE --force` puts a backup in the store's place.", cause);
    }

    public DamagedStore(String damage, String remedy, @Nullable Throwable cause) {
        super(damage + " " + remedy, cause);
        this.damage = damage;
    }

    /** The message without its remedy. */
    public String damage() {
        return damage;
    }
}
