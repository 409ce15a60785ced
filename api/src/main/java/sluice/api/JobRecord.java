package sluice.api;

import java.util.List;
import sluice.model.step.Step;

/** One attempt of a job in accounting, with its steps, the batch step first. */
public record JobRecord(JobView view, List<Step> steps) {}
