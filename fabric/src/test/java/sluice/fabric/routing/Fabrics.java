package sluice.fabric.routing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import sluice.fabric.graph.Device;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.FabricBuilder;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.graph.PortStatus;

/** Builds fabrics whose devices have their index plus one as LID and GUID. A switch's hosts come right after it, on its lowest ports. */
public final class Fabrics {
    private static final int PORTS = 48;

    private final FabricBuilder builder = new FabricBuilder();
    private final List<Integer> portsUsed = new ArrayList<>();

    public int addSwitch(int hosts) {
        int added = add(Device.Kind.SWITCH, PORTS, 0);
        for (int i = 0; i < hosts; i++) cable(added, add(Device.Kind.ADAPTER, 1, 1));
        return added;
    }

    private int add(Device.Kind kind, int ports, int addressedPort) {
        int lid = portsUsed.size() + 1;
        int device = builder.add(kind, new Guid(lid), ports);
        builder.portGuid(device, addressedPort, new Guid(lid));
        builder.status(device, addressedPort, PortStatus.of(PortState.ACTIVE).withLid(lid, 0));
        portsUsed.add(0);
        return device;
    }

    public List<Integer> addSwitches(int count, int hosts) {
        var added = new ArrayList<Integer>();
        for (int i = 0; i < count; i++) added.add(addSwitch(hosts));
        return added;
    }

    public void cable(int a, int b) {
        builder.cable(a, nextPort(a), b, nextPort(b));
    }

    private int nextPort(int device) {
        return portsUsed.set(device, portsUsed.get(device) + 1) + 1;
    }

    public void cableAll(List<Integer> lower, List<Integer> upper) {
        for (int a : lower) for (int b : upper) cable(a, b);
    }

    public Fabric build() {
        return builder.build();
    }

    public static Fabric fatTree(int leaves, int spines, int hosts) {
        var net = new Fabrics();
        net.cableAll(net.addSwitches(leaves, hosts), net.addSwitches(spines, 0));
        return net.build();
    }

    public static Fabric fatTree3(int pods, int width) {
        var net = new Fabrics();
        var cores = net.addSwitches(width * width, 0);
        for (int pod = 0; pod < pods; pod++) {
            var middle = net.addSwitches(width, 0);
            net.cableAll(net.addSwitches(width, width), middle);
            for (int i = 0; i < width; i++)
                net.cableAll(middle.subList(i, i + 1), cores.subList(i * width, (i + 1) * width));
        }
        return net.build();
    }

    public static Fabric torus(int width, int height) {
        var net = new Fabrics();
        var grid = net.addSwitches(width * height, 1);
        for (int i = 0; i < grid.size(); i++) {
            net.cable(grid.get(i), grid.get(i - i % width + (i + 1) % width));
            net.cable(grid.get(i), grid.get((i + width) % grid.size()));
        }
        return net.build();
    }

    /** Connected, with switches that have no hosts, parallel cables and cables from a switch to itself. */
    public static Fabric irregular(Random random) {
        var net = new Fabrics();
        var switches = new ArrayList<Integer>();
        for (int left = 1 + random.nextInt(14); left > 0; left--) {
            int added = net.addSwitch(random.nextInt(4));
            if (!switches.isEmpty()) net.cable(added, switches.get(random.nextInt(switches.size())));
            switches.add(added);
        }
        for (int left = random.nextInt(2 * switches.size()); left > 0; left--) {
            net.cable(switches.get(random.nextInt(switches.size())), switches.get(random.nextInt(switches.size())));
        }
        return net.build();
    }

    /** Takes out some cables between switches, which may split the fabric. */
    public static Fabric cut(Fabric fabric, int cables, Random random) {
        var candidates = new ArrayList<Port>();
        for (Device device : fabric.switches()) {
            for (Port port : device.cabledPorts()) {
                Device peer = fabric.neighbourAt(port).orElseThrow();
                if (peer.isSwitch() && peer.index() > device.index()) candidates.add(port);
            }
        }
        Collections.shuffle(candidates, random);
        FabricBuilder builder = fabric.toBuilder();
        candidates.stream().limit(cables).forEach(port -> builder.cut(port.device(), port.number()));
        return builder.build();
    }
}
