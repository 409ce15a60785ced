package sluice.controller.writer;

import sluice.core.schedule.View;
import sluice.core.state.Decision;

/** Where the results of a commit go. It is called on the writer's thread, before the replies, and must not block. */
public interface Outlet {
    void committed(View view, Decision decision);
}
