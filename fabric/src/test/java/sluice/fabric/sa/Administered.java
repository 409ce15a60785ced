package sluice.fabric.sa;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.mad.Mad;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.manage.Settings;
import sluice.fabric.manage.SubnetManager;
import sluice.fabric.routing.Engine;
import sluice.fabric.routing.Unroutable;
import sluice.fabric.smp.SmInfo;
import sluice.fabric.sweep.Survey;
import sluice.fabric.sweep.Sweep;
import sluice.fabric.testing.MemoryFabric;

/** An administrator of a fabric in memory, which is managed from device 1. */
final class Administered {
    final MemoryFabric memory;
    final AtomicInteger changes = new AtomicInteger();
    final Administrator administrator =
            new Administrator(() -> SmInfo.of(new Guid(7), 3, SmInfo.State.MASTER, 0), changes::incrementAndGet);
    Fabric fabric;

    Administered(Fabric cabling) {
        memory = new MemoryFabric(cabling);
    }

    static Settings settings() {
        return new Settings(
                Engine.UPDN, 0, false, Settings.DEFAULT_INTERVAL, Settings.DEFAULT_PREFIX, Optional.empty());
    }

    Administered publish() throws InterruptedException, Unroutable {
        try (var channel = MadChannel.open(memory.attach(new Port.End(1, 1)), MemoryFabric.PATIENT)) {
            if (!new SubnetManager(channel, settings()).runOnce()) throw new AssertionError("the subnet is not up");
            Survey survey = Sweep.run(channel);
            fabric = survey.fabric();
            administrator.publish(survey, Engine.UPDN.route(fabric));
        }
        return this;
    }

    /** The port of a host, by its device's index in the cabling. */
    Port host(int device) {
        return fabric.find(memory.cabling().device(device).guid()).orElseThrow().port(1);
    }

    Mad ask(int device, Request request) {
        return administrator.answer(request.at(host(device).lid()));
    }
}
