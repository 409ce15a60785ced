package sluice.model.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One unit of a node's generic resource, as gres.conf describes it.
 *
 * @param files usually one; a slice of a GPU has several
 */
public record Device(String name, @Nullable String type, List<String> files) {}
