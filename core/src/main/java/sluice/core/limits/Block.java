package sluice.core.limits;

import sluice.model.job.Reason;

/** Why a job may not start: Slurm's word for it, and a whole sentence with the numbers. */
public record Block(Reason reason, String sentence) {}
