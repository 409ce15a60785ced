package sluice.client;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Jobs that wait for each other, to be {@linkplain SluiceClient#submit(JobGraph) submitted} all or none. It is immutable.
 *
 * <pre>{@code
 * JobGraph graph = JobGraph.builder()
 *         .add("left", left)
 *         .add("right", right)
 *         .add("merge", merge, "left", "right")
 *         .build();
 * }</pre>
 *
 * <p>A job whose condition can no longer hold is cancelled, so that every future of a graph ends. To leave it waiting
 * instead, give it the {@linkplain JobSpec.Builder#option option} {@code kill-on-invalid-dep} as {@code no}.
 */
public final class JobGraph {
    final List<Member> members;

    /** What a job awaits of another. An array counts as a whole, except for {@link #TASK_SUCCEEDED}. */
    public enum Condition {
        /** It has started, or was cancelled. */
        STARTED("after"),
        /** It has ended, in whatever way. */
        ENDED("afterany"),
        /** It has ended as {@link JobState#COMPLETED}. */
        SUCCEEDED("afterok"),
        /** It has ended in any other way. */
        FAILED("afternotok"),
        /** Between arrays: its task of the same index has succeeded. */
        TASK_SUCCEEDED("aftercorr");

        final String word;

        Condition(String word) {
            this.word = word;
        }
    }

    record Link(Condition condition, String parent) {}

    record Member(String key, JobSpec spec, List<Link> links) {}

    private JobGraph(List<Member> members) {
        this.members = members;
    }

    /** {@return a builder that has no job yet} */
    public static Builder builder() {
        return new Builder();
    }

    /** Gathers jobs, in any order. The cluster refuses a circle, and a parent that was never added, by name. */
    public static final class Builder {
        private final Map<String, Member> members = new LinkedHashMap<>();

        private Builder() {}

        /**
         * Adds a job.
         *
         * @param key what this graph calls it; also its name, unless it was given one
         * @param spec the job
         * @param parents the keys of the jobs that must succeed before it starts
         * @return this
         * @throws IllegalArgumentException if the key is taken
         */
        public Builder add(String key, JobSpec spec, String... parents) {
            var member = new Member(
                    Objects.requireNonNull(key, "key"), Objects.requireNonNull(spec, "spec"), new ArrayList<>());
            if (members.putIfAbsent(key, member) != null)
                throw new IllegalArgumentException("The graph already has a job called '" + key + "'.");
            return require(key, Condition.SUCCEEDED, parents);
        }

        /**
         * Makes a job wait for more. All of its conditions must hold.
         *
         * @param key a job that has been added
         * @param condition what it awaits of each parent
         * @param parents the keys of the jobs that it waits for
         * @return this
         * @throws IllegalArgumentException if no job has that key
         */
        public Builder require(String key, Condition condition, String... parents) {
            Member member = members.get(key);
            if (member == null) throw new IllegalArgumentException("The graph has no job called '" + key + "' yet.");
            Objects.requireNonNull(condition, "condition");
            List.of(parents).forEach(parent -> member.links().add(new Link(condition, parent)));
            return this;
        }

        /** {@return the graph, which later changes to this builder do not touch} */
        public JobGraph build() {
            return new JobGraph(members.values().stream()
                    .map(member -> new Member(member.key(), member.spec(), List.copyOf(member.links())))
                    .toList());
        }
    }
}
