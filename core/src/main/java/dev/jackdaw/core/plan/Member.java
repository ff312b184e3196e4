package dev.jackdaw.core.plan;

import dev.jackdaw.core.schema.ObjectRef;
import tools.jackson.databind.node.ObjectNode;

/**
 * An existing object that belongs to an instance, with what was recorded on it when it was applied.
 *
 * @param wave its place in deletion, higher first; 0 if unknown
 * @param index its position in its collection; 0 if it has none
 */
public record Member(ObjectRef ref, ObjectNode object, String nodeId, int wave, int index) {}
