package sluice.store;

/** An open store, of which this process is the one writer. */
public interface Store extends AutoCloseable {
    Journal journal();

    History history();

    @Override
    void close();
}
