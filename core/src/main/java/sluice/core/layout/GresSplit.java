package sluice.core.layout;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sluice.model.gres.Gres;
import sluice.model.resource.GresRequest;

/** Turns a step's request for generic resources, by node, by task or in total, into what it wants of each node. */
final class GresSplit {
    private GresSplit() {}

    static List<List<Gres>> over(Demand demand, List<Room> rooms, List<List<Integer>> ranks) {
        GresRequest request =
                demand.inheritsGres() ? GresRequest.NONE : demand.asked().gres();
        var wanted = new ArrayList<Map<Gres, Long>>();
        for (List<Integer> own : ranks) {
            Map<Gres, Long> counts = new LinkedHashMap<>();
            request.withPerJob(List.of())
                    .total(1, own.size())
                    .forEach(gres -> counts.put(Room.counted(gres, 0), gres.count()));
            wanted.add(counts);
        }
        for (Gres total : request.perJob()) spread(total, demand, rooms, wanted);
        return wanted.stream()
                .map(counts -> counts.entrySet().stream()
                        .map(kind -> Room.counted(kind.getKey(), kind.getValue()))
                        .toList())
                .toList();
    }

    /** Adds what is missing of a total, as evenly as the nodes allow. */
    private static void spread(Gres total, Demand demand, List<Room> rooms, List<Map<Gres, Long>> wanted) {
        Gres kind = Room.counted(total, 0);
        long missing = total.count()
                - wanted.stream()
                        .mapToLong(counts -> counts.getOrDefault(kind, 0L))
                        .sum();
        while (missing > 0) {
            long before = missing;
            long turn = Math.max(1, missing / rooms.size());
            for (int i = 0; i < rooms.size(); i++) {
                long spare = rooms.get(i).free(kind) - wanted.get(i).getOrDefault(kind, 0L);
                long more = Math.clamp(spare, 0, Math.min(turn, missing));
                wanted.get(i).merge(kind, more, Long::sum);
                missing -= more;
            }
            if (missing == before) throw demand.tooMuchGres(rooms);
        }
    }
}
