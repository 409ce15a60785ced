package sluice.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.query.HistoryFilter;
import sluice.store.sql.Whole;

/** One test's store, which begins empty. */
public interface StoreUnderTest {
    Store store();

    /** The store has been closed. */
    void reopen();

    Whole read();

    /** The store has been closed. */
    Whole rewrite();

    Path folder();

    default void commit(Job... jobs) {
        store().journal()
                .write(Arrays.stream(jobs).<Event>map(Event.JobChanged::new).toList());
        store().journal().commit();
    }

    default List<String> listed(HistoryFilter filter) {
        var found = new ArrayList<String>();
        store().history().read(filter, (job, _) -> found.add(job.displayId() + " " + job.state()));
        return found;
    }
}
