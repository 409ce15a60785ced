package sluice.fabric.health;

import java.util.Arrays;
import java.util.function.Consumer;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Address;
import sluice.fabric.mad.Batch;
import sluice.fabric.mad.Field;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.Packet;

/** Asks for the counters of a port. That goes by LID, so only where a subnet manager has been. They are never cleared. */
final class PortCounters {
    private static final int ATTRIBUTE = 0x12;
    private static final int DATA_AT = 64;
    private static final Field PORT_SELECT = new Field(8, 8);

    private PortCounters() {}

    /** The handler gets the attribute's bytes, and is not run for a port that has no LID, refuses or keeps silent. */
    static void ask(Batch batch, Device device, Port port, Consumer<byte[]> onAnswer) {
        int lid = (device.isSwitch() ? device.port(0) : port).lid();
        if (lid == 0) return;
        Mad request = Mad.request(Mad.CLASS_PERFORMANCE, Mad.GET, ATTRIBUTE, 0);
        PORT_SELECT.set(request.bytes(), DATA_AT, port.number());
        batch.ask(
                new Packet(Address.generalServices(lid), request),
                answer -> {
                    if (answer.status() == 0) onAnswer.accept(Arrays.copyOfRange(answer.bytes(), DATA_AT, Mad.BYTES));
                },
                () -> {});
    }
}
