package sluice.store;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What every store must do. */
public abstract class StoreContract implements JournalContract, HistoryContract, PurgeContract, CopyContract {
    @TempDir
    protected Path folder;

    protected Store store;

    /** Opens this test's store, which is empty the first time. */
    protected abstract Store open();

    @BeforeEach
    @Override
    public void reopen() {
        store = open();
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public Path folder() {
        return folder;
    }
}
