package sluice.app.fabric;

import java.util.List;
import sluice.app.daemon.Arguments;
import sluice.fabric.chart.TopologyText;
import sluice.fabric.chart.Wiring;
import sluice.fabric.graph.Fabric;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.names.Names;
import sluice.fabric.netfile.NetFile;
import sluice.fabric.sweep.Survey;
import sluice.fabric.sweep.Sweep;
import sluice.model.fabric.FabricView;
import sluice.model.hostlist.HostList;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;

/** {@code sluice fabric topology}. It only reads the fabric. */
final class TopologyVerb {
    static final String FILE_HELP = """
              --from FILE          read the saved output of ibnetdiscover, or an ibsim net file, in place of the fabric
              --hosts MAP          name hosts by lines of `GUID NAME`, with an adapter's or a port's GUID; a node name map will do
            """;

    static final Verb VERB = new Verb(
            "topology [--from FILE] [--hosts MAP] " + PortOptions.SYNOPSIS,
            "Prints a topology.conf.\n\n" + FILE_HELP + PortOptions.HELP
                    + "\nThe status is 1 if a part of the fabric could not be read or no host has a name, and 2 if nothing could be read.\n",
            TopologyVerb::run);

    private TopologyVerb() {}

    private static int run(Arguments arguments) {
        arguments.operands(0);
        Names names = FabricFiles.names(arguments.value("--hosts"));
        if (arguments.has("--from")) {
            NetFile file = FabricFiles.saved(arguments.value("--from").orElseThrow(), FabricMain::warn);
            return print(file.fabric(), names, file.complete());
        }
        try (MadChannel channel = PortOptions.open(arguments)) {
            Survey survey = sweep(channel);
            survey.gaps().forEach(FabricMain::warn);
            return print(survey.fabric(), names, survey.gaps().isEmpty());
        }
    }

    static Survey sweep(MadChannel channel) {
        Survey survey = Sweep.run(channel);
        if (!survey.fabric().switches().isEmpty()) return survey;
        throw new Refused(
                Code.UNREACHABLE,
                "No switch answers on this machine's InfiniBand port.",
                "Check its link with `ibstat`, choose another with --adapter, or ask from another machine.");
    }

    private static int print(Fabric fabric, Names names, boolean complete) {
        FabricView chart = Wiring.of(fabric, names).chart();
        System.out.print(TopologyText.conf(chart));
        List<String> unnamed = TopologyText.unnamed(chart);
        if (!unnamed.isEmpty()) {
            FabricMain.warn(
                    "These adapters do not tell their hosts' names, and are left out. Run rdma-ndd on the hosts, or put"
                            + " the names in place of each ? and give these lines as --hosts FILE:\n"
                            + String.join("\n", unnamed));
        }
        List<String> namesakes = TopologyText.namesakes(fabric, names);
        if (!namesakes.isEmpty()) {
            FabricMain.warn("Several cards have the very same description, and are taken to be in one host: "
                    + HostList.foldSorted(namesakes) + ". If they are not, name them with --hosts.");
        }
        if (chart.tree().isEmpty()) FabricMain.warn("No named host is cabled to a switch, so the topology is empty.");
        else if (!complete) FabricMain.warn("A part of the fabric could not be read, so hosts may be missing.");
        if (System.out.checkError())
            throw new Refused(Code.BAD_VALUE, "The topology could not be written.", "Check the free space.");
        return complete && !chart.tree().isEmpty() ? 0 : 1;
    }
}
