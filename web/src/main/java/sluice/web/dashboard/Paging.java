package sluice.web.dashboard;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sluice.web.route.Described;
import sluice.web.route.Query;

/** Where a page lies in its list. */
record Paging(
        int offset,
        int limit,

        @Described("Null where counting would take long.") @Nullable
        Integer total,

        boolean more) {
    static final int MAX_OFFSET = 1_000_000;

    static Paging of(int offset, int limit, int total) {
        return new Paging(offset, limit, total, offset + limit < total);
    }

    static int offset(Query query) {
        return query.number("offset", 0, MAX_OFFSET).orElse(0L).intValue();
    }

    <T> List<T> cut(List<T> all) {
        return all.subList(Math.min(offset, all.size()), Math.min(offset + limit, all.size()));
    }
}
