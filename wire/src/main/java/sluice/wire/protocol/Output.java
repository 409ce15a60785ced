package sluice.wire.protocol;

import java.util.List;
import sluice.api.StepOutput;

/** What a step's channel had ready. */
public record Output(List<StepOutput> pieces) {}
