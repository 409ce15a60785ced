package sluice.fabric.manage;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import sluice.fabric.graph.Fabric;
import sluice.fabric.graph.Guid;
import sluice.fabric.graph.Port;
import sluice.fabric.graph.PortState;
import sluice.fabric.mad.MadChannel;
import sluice.fabric.mad.Packet;
import sluice.fabric.smp.PortInfo;
import sluice.fabric.smp.Questions;
import sluice.fabric.smp.Route;
import sluice.fabric.smp.SmInfo;
import sluice.fabric.smp.Smp;
import sluice.fabric.sweep.Survey;

/** Asks the other subnet managers what they are. One that keeps silent counts as dead. */
final class Rivals {
    private static final int ACKNOWLEDGE = 2;

    /** To overlook a master is costly, so one that we might displace is asked for several times as long as any other node. */
    private static final int ROUNDS_BEFORE_DISPLACING = 3;

    private final MadChannel channel;
    private final Role role;
    private final AtomicReference<@Nullable Guid> handedOverBy = new AtomicReference<>();

    Rivals(MadChannel channel, Role role) {
        this.channel = channel;
        this.role = role;
    }

    /** A manager that shares our port. On hardware the kernel allows none, and we could not tell its packets from ours. */
    Optional<SmInfo> onOwnPort(PortInfo own) {
        if (role.isShown() || !own.has(PortInfo.IS_MANAGER)) return Optional.empty();
        return ask(List.of(Smp.get(Route.LOCAL, Smp.SM_INFO, 0)), 1).stream()
                .filter(info -> info.state() == SmInfo.State.MASTER || info.state() == SmInfo.State.DISCOVERING)
                .findFirst();
    }

    /** The master that our port was told of, if it still is one. This takes one packet, and no sweep. */
    Optional<SmInfo> masterOf(PortInfo own) {
        int lid = own.get(PortInfo.MANAGER_LID);
        if (own.state() != PortState.ACTIVE || lid == 0 || lid > Fabric.MAX_DEVICES || lid == own.lid())
            return Optional.empty();
        return master(ask(List.of(Smp.get(lid, Smp.SM_INFO, 0)), 1));
    }

    List<SmInfo> in(Survey survey) {
        acknowledgeHandover(survey);
        List<Packet> requests = survey.endPorts().stream()
                .filter(port -> !port.end().equals(survey.local()))
                .filter(port -> survey.portInfo(port.end()).orElseThrow().has(PortInfo.IS_MANAGER))
                .map(port -> Smp.get(survey.route(port.end()), Smp.SM_INFO, 0))
                .toList();
        return ask(requests, role.isMaster() ? 1 : ROUNDS_BEFORE_DISPLACING);
    }

    static Optional<SmInfo> master(List<SmInfo> rivals) {
        return rivals.stream()
                .filter(rival -> rival.state() == SmInfo.State.MASTER)
                .findFirst();
    }

    /** For any thread. The old master waits for our word before it stands by. */
    void noteHandover(Guid from) {
        handedOverBy.set(from);
    }

    private void acknowledgeHandover(Survey survey) {
        Guid from = handedOverBy.getAndSet(null);
        if (from == null) return;
        var questions = new Questions(channel);
        for (Port port : survey.endPorts()) {
            if (!port.guid().equals(from)) continue;
            questions.ask(
                    Smp.set(
                            survey.route(port.end()),
                            Smp.SM_INFO,
                            ACKNOWLEDGE,
                            role.info().bytes()),
                    _ -> {},
                    _ -> {});
        }
        questions.finish();
    }

    private List<SmInfo> ask(List<Packet> requests, int rounds) {
        var answers = new ArrayList<SmInfo>();
        var silent = new ArrayList<Packet>();
        var questions = new Questions(channel);
        for (Packet request : requests) questions.ask(request, SmInfo::new, answers::add, _ -> silent.add(request));
        questions.finish();
        if (rounds > 1 && !silent.isEmpty()) answers.addAll(ask(silent, rounds - 1));
        return answers;
    }
}
