package sluice.core.state;

import java.util.List;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.job.Mail;
import sluice.model.node.NodeOrder;

/** What one input led to. Its orders and letters may leave only once its events are durable. */
public record Decision(List<Event> events, List<NodeOrder> orders, List<Letter> letters) {
    /** Something that a job which wants mail may want to hear of. With {@code wholeArray}, it is news of its array. */
    public record Letter(Job job, Mail.Type type, boolean wholeArray) {}
}
