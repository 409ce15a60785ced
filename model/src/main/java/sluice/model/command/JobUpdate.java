package sluice.model.command;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sluice.model.dependency.Dependency;
import sluice.model.gres.Gres;
import sluice.model.gres.Licence;
import sluice.model.job.Mail;
import sluice.model.resource.Resources;
import sluice.model.size.Memory;
import sluice.model.time.TimeLimit;

/**
 * The changes of {@code scontrol update JobId=}. Null leaves a value as it is; an empty text or list clears it.
 *
 * @param limitChange added to the time limit, as by {@code TimeLimit+=}; it may be negative
 * @param cpus for the whole job
 * @param constraint the text of a feature expression, as is {@code preferred}
 */
@RecordBuilder
public record JobUpdate(
        @Nullable String name,
        @Nullable String account,
        @Nullable String qos,
        @Nullable String wckey,
        @Nullable String comment,
        @Nullable String adminComment,
        @Nullable String extra,
        @Nullable String reservation,
        @Nullable Set<Mail.Type> mailTypes,
        @Nullable String mailRecipient,
        @Nullable Boolean requeue,
        @Nullable Integer nice,
        @Nullable Long priority,
        @Nullable Integer siteFactor,
        @Nullable Integer arrayThrottle,
        @Nullable TimeLimit limit,
        @Nullable Duration limitChange,
        @Nullable TimeLimit leastLimit,
        @Nullable Instant begin,
        @Nullable Instant deadline,
        @Nullable Dependency dependency,
        @Nullable List<String> partitions,
        @Nullable String workDirectory,
        @Nullable String input,
        @Nullable String output,
        @Nullable String error,
        @Nullable Integer minNodes,
        @Nullable Integer maxNodes,
        @Nullable Integer cpus,
        @Nullable Integer tasks,
        @Nullable Integer tasksPerNode,
        @Nullable Integer cpusPerTask,
        @Nullable Integer minCpusPerNode,
        @Nullable Memory memory,
        @Nullable Long tmpDiskMiB,
        @Nullable List<Gres> gresPerNode,
        @Nullable List<Licence> licences,
        @Nullable String constraint,
        @Nullable String preferred,
        @Nullable List<String> requiredNodes,
        @Nullable List<String> excludedNodes,
        Resources.@Nullable Sharing sharing,
        @Nullable Integer switches,
        @Nullable Duration switchWait,
        @Nullable Boolean contiguous) {}
