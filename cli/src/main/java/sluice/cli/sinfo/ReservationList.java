package sluice.cli.sinfo;

import java.util.List;
import sluice.cli.table.Viewing;
import sluice.model.hostlist.HostList;
import sluice.model.reservation.Reservation;
import sluice.model.time.Durations;

/** {@code sinfo --reservation}. */
final class ReservationList {
    private ReservationList() {}

    static String of(List<Reservation> reservations, Viewing viewing, boolean header) {
        if (reservations.isEmpty()) return "No reservations in the system\n";
        int width = Math.max(
                "RESV_NAME".length(),
                reservations.stream()
                        .mapToInt(each -> each.name().length())
                        .max()
                        .orElse(0));
        String format = "%-" + width + "s  %8s  %19s  %19s  %11s  %s\n";
        var out = new StringBuilder();
        if (header)
            out.append(format.formatted("RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST"));
        for (Reservation each : reservations) {
            Reservation.Span span = each.span(viewing.now());
            out.append(format.formatted(
                    each.name(),
                    each.isActive(viewing.now()) ? "ACTIVE" : "INACTIVE",
                    viewing.time(span.from(), ""),
                    viewing.time(span.until(), ""),
                    Durations.padded(each.length()),
                    each.nodes().isEmpty() ? "(null)" : HostList.foldSorted(each.nodes())));
        }
        return out.toString();
    }
}
