package sluice.model.resource;

import java.util.List;
import sluice.model.gres.Gres;

/** Some of a node's generic resource. For GPUs, {@code devices} are their numbers on the node; else it is empty. */
public record GresShare(Gres gres, List<Integer> devices) {}
