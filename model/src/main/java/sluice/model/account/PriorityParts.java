package sluice.model.account;

import sluice.model.job.Job;

/**
 * What a waiting job's priority in one partition is made of. Each factor is yet to be multiplied by its weight.
 *
 * @param tres the factor of each resource that has a weight
 */
public record PriorityParts(
        Job job,
        String partition,
        long priority,
        double age,
        double association,
        double fairShare,
        double size,
        double partitionFactor,
        double qos,
        Amounts tres) {}
