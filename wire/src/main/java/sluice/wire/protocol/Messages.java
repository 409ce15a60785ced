package sluice.wire.protocol;

import java.util.List;
import sluice.api.mpi.Fence;
import sluice.api.mpi.FromNode;
import sluice.api.mpi.ToNode;
import sluice.model.refusal.Refusal;
import sluice.model.step.Reading;
import sluice.wire.codec.Form;
import sluice.wire.trust.Lease;

/** The form of every message but the arguments and results of calls, and the limits on their sizes. */
public final class Messages {
    /** A hello, a request, and the answers that are not lists. */
    public static final int MAX_SMALL_BYTES = 16 << 10;

    /** The arguments of a call, a batch of reports, a sample, a piece of a step's input or output. */
    public static final int MAX_LARGE_BYTES = 64 << 20;

    public static final int MAX_PMI_BYTES = Fence.MAX_BYTES + MAX_LARGE_BYTES;

    /** What the controller sends: a parcel, or the result of a call, such as the whole queue. */
    public static final long MAX_RESULT_BYTES = 4L << 30;

    public static final Form<Boolean> FLAG = Form.of(Boolean.class);
    public static final Form<Hello> HELLO = Form.of(Hello.class);
    public static final Form<Hello.Welcome> WELCOME = Form.of(Hello.Welcome.class);
    public static final Form<Hello.Enrol> ENROL = Form.of(Hello.Enrol.class);
    public static final Form<Lease> LEASE = Form.of(Lease.class);
    public static final Form<Request> REQUEST = Form.of(Request.class);
    public static final Form<StampedConfig> CONFIG = Form.of(StampedConfig.class);
    public static final Form<Parcel> PARCEL = Form.of(Parcel.class);
    public static final Form<Reports> REPORTS = Form.of(Reports.class);
    public static final Form<Heartbeat> HEARTBEAT = Form.of(Heartbeat.class);
    public static final Form<Route> ROUTE = Form.of(Route.class);
    public static final Form<Output> OUTPUT = Form.of(Output.class);
    public static final Form<ToStep> TO_STEP = Form.of(ToStep.class);
    public static final Form<ToStep.Input> INPUT = Form.of(ToStep.Input.class);
    public static final Form<FromNode> FROM_NODE = Form.of(FromNode.class);
    public static final Form<ToNode> TO_NODE = Form.of(ToNode.class);
    public static final Form<Reading> READING = Form.of(Reading.class);

    public static final List<Form<?>> ALL = List.of(
            Form.of(Refusal.class),
            HELLO,
            WELCOME,
            ENROL,
            LEASE,
            REQUEST,
            CONFIG,
            PARCEL,
            REPORTS,
            HEARTBEAT,
            ROUTE,
            OUTPUT,
            TO_STEP,
            INPUT,
            FROM_NODE,
            TO_NODE,
            READING);

    private Messages() {}
}
