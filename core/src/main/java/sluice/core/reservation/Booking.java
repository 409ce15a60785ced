package sluice.core.reservation;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sluice.core.lifecycle.Refusals;
import sluice.core.state.Snapshot;
import sluice.core.state.Turn;
import sluice.model.account.Directory;
import sluice.model.account.Holder;
import sluice.model.command.Command;
import sluice.model.command.Reply;
import sluice.model.event.Event;
import sluice.model.job.Job;
import sluice.model.refusal.Code;
import sluice.model.refusal.Refused;
import sluice.model.reservation.Audience;
import sluice.model.reservation.Reservation;
import sluice.model.reservation.Reservation.Flag;
import sluice.model.text.Excerpt;
import sluice.model.user.Caller;

/** Creates, changes and deletes reservations. */
public final class Booking {
    private static final int MAX_RESERVATIONS = 1_000;
    private static final Pattern NAME = Pattern.compile("[^\\s,\\p{Cntrl}]{1,128}");

    private Booking() {}

    public static Reply.Reserved save(Turn turn, Command.SaveReservation command) {
        Snapshot cluster = turn.cluster();
        Reservation asked = command.reservation();
        if (command.create()) asked = asked.withName(freshName(asked, cluster));
        else Reserving.existing(asked.name(), cluster);
        checkTimes(asked, turn.now());
        checkAudience(asked.audience());
        checkAccounts(asked, cluster);
        var vacancies = new Vacancies(asked, cluster, turn.now());
        vacancies.checkLicences();
        Reservation saved = vacancies.fill().withBegun(asked.isActive(turn.now()));
        turn.emit(new Event.EntrySaved(saved));
        return new Reply.Reserved(saved.name());
    }

    public static Reply.Done delete(Turn turn, Caller caller, String name) {
        Reservation reservation = Reserving.existing(name, turn.cluster());
        boolean theirs = reservation.has(Flag.USER_DELETE)
                && reservation
                        .audience()
                        .admits(caller.user().name(), List.of(caller.user().group()), List.of());
        if (!caller.administrator() && !theirs) throw Refusals.administratorsOnly("delete a reservation");
        Optional<Job> user = Reserving.jobsIn(reservation, turn.cluster())
                .filter(job -> job.ending() == null)
                .findFirst();
        if (user.isPresent()) {
            throw new Refused(
                    Code.RESERVATION_IN_USE,
                    "Job " + user.get().displayId() + (user.get().run() == null ? " waits for" : " runs in")
                            + " reservation " + name + ".",
                    "Wait for its jobs, or end them with scancel -R " + name + ".");
        }
        Upkeep.remove(turn, reservation);
        return new Reply.Done();
    }

    private static String freshName(Reservation asked, Snapshot cluster) {
        Set<String> taken = cluster.registry().all(Reservation.class).stream()
                .map(Reservation::name)
                .collect(Collectors.toSet());
        if (taken.size() >= MAX_RESERVATIONS) {
            throw new Refused(
                    Code.OVER_LIMIT, "The limit of " + MAX_RESERVATIONS + " reservations is reached.", "Delete one.");
        }
        if (asked.name().isEmpty()) {
            Audience audience = asked.audience();
            String stem = Stream.of(audience.accounts(), audience.users(), audience.groups())
                    .flatMap(List::stream)
                    .filter(name -> !Audience.isDenial(name))
                    .findFirst()
                    .orElse("resv");
            int number = 1;
            while (taken.contains(stem + "_" + number)) number++;
            return stem + "_" + number;
        }
        if (!NAME.matcher(asked.name()).matches()) {
            throw invalid(
                    Excerpt.of(asked.name()) + " cannot be a reservation's name.", "Use one word without commas.");
        }
        if (taken.contains(asked.name())) {
            throw new Refused(
                    Code.DUPLICATE_RESERVATION,
                    "There is already a reservation " + asked.name() + ".",
                    "Choose another name, or change it with scontrol update.");
        }
        return asked.name();
    }

    private static void checkTimes(Reservation asked, Instant now) {
        if (!asked.length().isPositive() || !asked.span(now).until().isAfter(now)) {
            throw new Refused(
                    Code.INVALID_TIME,
                    "The reservation would end before it starts, or in the past.",
                    "Give it a later EndTime or a longer Duration.");
        }
        if (asked.flags().stream().filter(Flag.REPEATING::contains).count() > 1) {
            throw invalid(
                    "A reservation can repeat in one way only.",
                    "Keep one of HOURLY, DAILY, WEEKDAY, WEEKEND and WEEKLY.");
        }
        if (asked.repeats() && asked.floatsBy() != null) {
            throw invalid("A floating reservation cannot repeat.", "Leave TIME_FLOAT out.");
        }
        if (asked.repeats() && asked.next().start().isBefore(asked.span(now).until())) {
            throw new Refused(
                    Code.INVALID_TIME,
                    "The reservation would last until after its next start.",
                    "Shorten it, or repeat it less often.");
        }
    }

    private static void checkAudience(Audience audience) {
        if (audience.equals(Audience.NOBODY))
            throw invalid("The reservation would be for nobody.", "Give it Users, Groups or Accounts.");
        if (audience.groups().stream().anyMatch(Audience::isDenial))
            throw invalid("A group cannot be shut out of a reservation.", "Name the groups that may use it.");
        for (List<String> names : List.of(audience.users(), audience.accounts())) {
            if (names.stream().map(Audience::isDenial).distinct().count() > 1) {
                throw invalid(
                        Excerpt.of(String.join(",", names)) + " both admits and shuts out.",
                        "Put a minus before all of the names, or before none.");
            }
        }
    }

    /** Where any name may be a job's account, any may be a reservation's. One that has since been deleted may stay. */
    private static void checkAccounts(Reservation asked, Snapshot cluster) {
        if (!cluster.config().enforcement().associations()) return;
        Reservation before = cluster.registry().get(Reservation.class, asked.name());
        for (String listed : asked.audience().accounts()) {
            if (before != null && before.audience().accounts().contains(listed)) continue;
            String name = Directory.canonical(Audience.isDenial(listed) ? listed.substring(1) : listed);
            if (cluster.ledger().directory().association(Holder.account(name)) == null) {
                throw new Refused(
                        Code.INVALID_ACCOUNT,
                        "There is no account " + Excerpt.of(name) + ".",
                        "sacctmgr show account lists them.");
            }
        }
    }

    private static Refused invalid(String cause, String remedy) {
        return new Refused(Code.INVALID_RESERVATION, cause, remedy);
    }
}
