package sluice.model.config;

import java.util.HashSet;
import java.util.Set;

/** The keys of slurm.conf that say what becomes of a job or a command that does not say itself. */
final class JobKeys {
    private static final int MAX_EXIT_CODE = 255;

    static final KeyTable<CommandDefaults> COMMANDS = new KeyTable<CommandDefaults>("")
            .honour("JobFileAppend", (d, v) -> d.withAppendOutput(Values.yes(v)))
            .honour("KillOnBadExit", (d, v) -> d.withKillOnBadExit(Values.yes(v)))
            .honour("WaitTime", (d, v) -> d.withWaitSeconds(Values.isUnlimited(v) ? 0 : Values.number(v)))
            .honour("SrunProlog", (d, v) -> d.withSrunProlog(Values.program(v)))
            .honour("SrunEpilog", (d, v) -> d.withSrunEpilog(Values.program(v)));

    static final KeyTable<Requeueing> REQUEUEING = new KeyTable<Requeueing>("")
            .honour("RequeueExit", (r, v) -> r.withExitCodes(exitCodes(v)))
            .honour("RequeueExitHold", (r, v) -> r.withHeldExitCodes(exitCodes(v)))
            .honour("MaxBatchRequeue", (r, v) -> r.withMaxRestarts(Values.number(v)));

    private JobKeys() {}

    private static Set<Integer> exitCodes(String value) {
        var codes = new HashSet<Integer>();
        for (String range : Values.flags(value)) {
            String[] ends = range.split("-", 2);
            int first = Values.number(ends[0], 0, MAX_EXIT_CODE);
            int last = Values.number(ends[ends.length - 1], first, MAX_EXIT_CODE);
            for (int code = first; code <= last; code++) codes.add(code);
        }
        return codes;
    }
}
