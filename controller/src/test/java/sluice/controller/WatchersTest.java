package sluice.controller;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import sluice.api.Cluster;
import sluice.model.event.Event;
import sluice.model.job.JobId;
import sluice.model.node.Contact;

class WatchersTest {
    private static final JobId JOB = new JobId(1);

    private final Watchers watchers = new Watchers();
    private final List<String> woken = new ArrayList<>();

    @Test
    void onlyTheFirstOfEachLineIsWokenAndItsLeavingWakesTheNext() {
        Cluster.Registration first = join("first", "one CPU");
        Cluster.Registration second = join("second", "one CPU");
        Cluster.Registration third = join("third", "one CPU");
        join("other", "a GPU");
        watchers.wake(List.of(new Event.ContactChanged("n1", Contact.of(Contact.Reach.RESPONDING))), null);
        assertEquals(List.of("first", "other"), woken.stream().sorted().toList());
        woken.clear();
        second.close();
        first.close();
        first.close();
        third.close();
        assertEquals(List.of("third"), woken);
    }

    private Cluster.Registration join(String name, String need) {
        return watchers.add(JOB, need, () -> woken.add(name));
    }
}
