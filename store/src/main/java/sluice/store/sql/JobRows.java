package sluice.store.sql;

import sluice.model.job.ArrayPart;
import sluice.model.job.Ending;
import sluice.model.job.Job;
import sluice.model.job.Phase;
import sluice.model.job.Run;
import sluice.model.step.Step;
import sluice.model.step.StepKey;
import sluice.store.codec.Codec;

/** Writes the rows of jobs and steps, within a transaction that is open. */
record JobRows(Database database) {
    private static final String SAVE = """
            INSERT INTO job VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id, restarts) DO UPDATE SET
            first_task = excluded.first_task, last_task = excluded.last_task, name = excluded.name,
            state = excluded.state, started = excluded.started, ended = excluded.ended, record = excluded.record""";

    /** SQLite rewrites the index of every column that is set, changed or not. These set no more than they must. */
    private static final String START = """
            UPDATE job SET state = ?, started = ?, record = ?
            WHERE ended IS ? AND id = ? AND restarts = ? AND name = ? AND first_task IS ? AND last_task IS ?""";

    private static final String END = """
            UPDATE job SET state = ?, started = ?, record = ?, ended = ?
            WHERE id = ? AND restarts = ? AND name = ? AND first_task IS ? AND last_task IS ?""";

    void writeJob(Job job, byte[] record) {
        ArrayPart array = job.array();
        Run run = job.run();
        int id = job.id().value();
        Integer firstTask = array == null ? null : array.indices().first();
        Integer lastTask = array == null ? null : array.indices().last();
        byte[] name = Keys.of(job.spec().name());
        String state = job.state().name();
        Long started = run == null ? null : Codec.micros(run.started());
        Long ended = job.phase() instanceof Phase.Ended(var _, Ending ending) ? Codec.micros(ending.at()) : null;
        // Most waiting jobs are new. A server's answer would cost a round trip.
        if (!(job.phase() instanceof Phase.Pending) && !database.isRemote()) {
            String sql = ended == null ? START : END;
            if (database.update(sql, state, started, record, ended, id, job.restarts(), name, firstTask, lastTask) > 0)
                return;
        }
        database.gather(
                SAVE,
                id,
                job.restarts(),
                job.family().value(),
                firstTask,
                lastTask,
                job.owner().uid(),
                name,
                state,
                Codec.micros(job.submitted()),
                started,
                ended,
                record);
    }

    void writeStep(Step step, byte[] record) {
        StepKey key = step.key();
        database.gather(
                "INSERT INTO step VALUES (?, ?, ?, ?, ?) ON CONFLICT (job, restarts, step)"
                        + " DO UPDATE SET live = excluded.live, record = excluded.record",
                key.job().value(),
                key.restarts(),
                key.step().value(),
                step.ending() == null ? 1 : 0,
                record);
    }
}
