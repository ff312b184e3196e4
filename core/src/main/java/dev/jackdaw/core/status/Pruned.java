package dev.jackdaw.core.status;

import dev.jackdaw.core.plan.ManagedChild;
import java.util.List;

/**
 * What came of removing the children that a graph no longer wants.
 *
 * @param children those that the status may draw on, as they were found
 * @param lingering the terminating children that later deletions wait for
 */
public record Pruned(
    List<ManagedChild> children, List<ManagedChild> lingering, List<String> failures) {}
