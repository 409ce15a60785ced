package sluice.fabric.watch;

import java.util.Optional;
import java.util.function.Predicate;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.sweep.Survey;
import sluice.model.fabric.Link;

/**
 * What one sweep saw.
 *
 * @param wasRead whether a port told its own state, which otherwise is a guess
 */
public record Sight(Fabric fabric, Predicate<Port.End> wasRead) {
    public static Sight of(Survey survey) {
        return new Sight(survey.fabric(), port -> survey.portInfo(port).isPresent());
    }

    /** Whether either end of the cable said that it has no link. Silence is no such word. */
    boolean showsDown(Link link) {
        return showsDown(link.near()) || showsDown(link.far());
    }

    /** Whether the switch said what it is called. */
    boolean describes(String guid) {
        return find(guid).filter(device -> !device.description().isEmpty()).isPresent();
    }

    private boolean showsDown(Link.End end) {
        return find(end.guid())
                .flatMap(device -> device.findPort(end.port()))
                .filter(port ->
                        wasRead.test(port.end()) && !port.status().state().hasLink())
                .isPresent();
    }

    private Optional<Device> find(String guid) {
        return Guid.parse(guid).flatMap(fabric::find);
    }
}
