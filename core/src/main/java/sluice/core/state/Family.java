package sluice.core.state;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sluice.model.array.IndexSet;
import sluice.model.job.Job;
import sluice.model.job.JobId;

/**
 * The live records of an array or a heterogeneous job.
 *
 * @param byTask those that stand for one task of an array, by its index; {@code groups} are the others, by id
 * @param active how many of them hold resources
 */
public record Family(IdMap<JobId> members, IdMap<JobId> byTask, IdMap<JobId> groups, int active) {
    static final Family NONE = new Family(IdMap.empty(), IdMap.empty(), IdMap.empty(), 0);

    /** By id, the members that may hold some of these tasks; all of them if that is null. */
    Stream<JobId> candidates(@Nullable IndexSet tasks) {
        if (tasks == null || tasks.size() >= byTask.size()) return members.stream();
        Stream<JobId> singles = tasks.stream().boxed().flatMap(task -> Stream.ofNullable(byTask.get(task)));
        return Stream.concat(groups.stream(), singles).sorted();
    }

    Family with(Job job) {
        int id = job.id().value();
        Integer task = job.arrayTask();
        return new Family(
                members.with(id, job.id()),
                task == null ? byTask : byTask.with(task, job.id()),
                task == null ? groups.with(id, job.id()) : groups,
                job.run() == null ? active : active + 1);
    }

    Family without(Job job) {
        int id = job.id().value();
        Integer task = job.arrayTask();
        return new Family(
                members.without(id),
                task == null ? byTask : byTask.without(task),
                groups.without(id),
                job.run() == null ? active : active - 1);
    }
}
