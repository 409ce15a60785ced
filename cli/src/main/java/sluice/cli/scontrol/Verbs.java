package sluice.cli.scontrol;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import sluice.api.SlurmVersion;
import sluice.cli.command.ClusterNames;
import sluice.cli.command.Exit;
import sluice.model.command.Action;
import sluice.model.refusal.Refused;

/** scontrol's commands, with the number of words that each takes. */
final class Verbs {
    private static final int ANY = Integer.MAX_VALUE;

    private record Verb(String name, int fewestWords, int mostWords, BiConsumer<Session, List<String>> action) {}

    private static final Keywords<Verb> TABLE = new Keywords<Verb>()
            .addEach("sho|w", taking(1, ANY, Show::run))
            .addEach("up|date u", taking(1, ANY, Changes::update))
            .addEach("cr|eate", taking(1, ANY, Changes::create))
            .addEach("del|ete", taking(1, ANY, Changes::delete))
            .addEach(
                    "hold", taking(1, ANY, (s, jobs) -> JobActions.holdOrRelease(s, jobs, new Action.PutOnHold(false))))
            .addEach(
                    "uh|old holdu",
                    taking(1, ANY, (s, jobs) -> JobActions.holdOrRelease(s, jobs, new Action.PutOnHold(true))))
            .addEach("rel|ease", taking(1, ANY, (s, jobs) -> JobActions.holdOrRelease(s, jobs, new Action.Release())))
            .addEach("req|ueue", taking(1, ANY, (s, jobs) -> JobActions.requeue(s, jobs, false)))
            .addEach("requeueh|old", taking(1, ANY, (s, jobs) -> JobActions.requeue(s, jobs, true)))
            .addEach("su|spend", taking(1, ANY, (s, jobs) -> JobActions.onIds(s, jobs, new Action.Suspend())))
            .addEach("res|ume", taking(1, ANY, (s, jobs) -> JobActions.onIds(s, jobs, new Action.Resume())))
            .addEach("top", taking(1, 1, (s, jobs) -> JobActions.onIds(s, jobs, new Action.Top())))
            .addEach("n|otify", taking(2, ANY, JobActions::sendMessage))
            .addEach("wa|it_job", taking(1, 1, (s, job) -> JobActions.awaitNodes(s, job.getFirst())))
            .addEach("wr|ite", taking(1, 3, Verbs::write))
            .addEach("co|mpleting", alone(ShowJobs::completing))
            .addEach("pin|g", alone(ShowCluster::ping))
            .addEach("vers|ion", alone(s -> s.println("slurm " + SlurmVersion.RELEASE)))
            .addEach("he|lp", alone(s -> s.println("Usage: " + Scontrol.USAGE)))
            .addEach("cl|uster", taking(1, 1, (s, name) -> ClusterNames.check(s.context, name.getFirst())))
            .addEach("al|l", alone(s -> s.hiddenToo = true))
            .addEach("hi|de", alone(s -> s.hiddenToo = false))
            .addEach("det|ails", alone(s -> s.details = true))
            .addEach("o|neliner", alone(s -> s.oneLine = true))
            .addEach("quie|t", alone(s -> s.quiet = true))
            .addEach("verb|ose", alone(s -> s.quiet = false))
            .addEach("ex|it quit", alone(s -> s.ended = true))
            .addEach("rec|onfigure", alone(Reshaping::reconfigure))
            .addEach("po|wer", taking(2, 4, UpdateNodes::power))
            .addEach("tok|en", taking(0, 2, IssueToken::run))
            .addEach("shutdown", refused("Run sluice down."))
            .addEach("""
                    abort ca|ncel_reboot er|rnumstr fs|dampeningfactor ge|taddrs li|stpids pid|info reb|oot_nodes
                    sch|edloglevel setdebug setdebugf|lags ta|keover""", refused("scontrol --help lists the commands that are."));

    private Verbs() {}

    /** Carries out one command. Whatever ends it early is reported, and the session goes on. */
    static void run(Session session, List<String> words) {
        try {
            Verb verb = TABLE.find(words.getFirst())
                    .orElseThrow(() -> Exit.verbatim(1, "invalid keyword: " + words.getFirst())
                            .explained("scontrol --help lists the commands."));
            List<String> rest = words.subList(1, words.size());
            if (rest.size() < verb.fewestWords()) throw wrongCount("few", verb.name());
            if (rest.size() > verb.mostWords()) throw wrongCount("many", verb.name());
            verb.action().accept(session, rest);
        } catch (Exit exit) {
            session.endedEarly(exit);
        } catch (Refused refused) {
            session.endedEarly(Exit.refused(1, "", refused.refusal()));
        }
    }

    static Exit wrongCount(String fewOrMany, String verb) {
        boolean changes = Set.of("create", "update", "delete").contains(verb);
        return Exit.verbatim(
                1, "too " + fewOrMany + " arguments for " + (changes ? verb + " keyword" : "keyword:" + verb));
    }

    private static Function<String, Verb> taking(
            int fewestWords, int mostWords, BiConsumer<Session, List<String>> action) {
        return name -> new Verb(name, fewestWords, mostWords, action);
    }

    private static Function<String, Verb> alone(Consumer<Session> action) {
        return taking(0, 0, (session, _) -> action.accept(session));
    }

    private static Function<String, Verb> refused(String remedy) {
        return name -> new Verb(name, 0, ANY, (_, _) -> {
            throw Session.unsupported("scontrol " + name, remedy);
        });
    }

    private static void write(Session session, List<String> words) {
        String what = words.getFirst().toLowerCase(Locale.ROOT);
        if (what.equals("config"))
            throw Session.unsupported("scontrol write config", "scontrol show config prints it.");
        if (!what.startsWith("batch") || !"batch_script".startsWith(what))
            throw Exit.verbatim(1, "invalid write argument:" + words.getFirst());
        if (words.size() < 2) throw wrongCount("few", "write");
        JobActions.writeScript(session, words.subList(1, words.size()));
    }
}
