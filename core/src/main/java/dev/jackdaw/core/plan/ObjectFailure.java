package dev.jackdaw.core.plan;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Optional;

/**
 * An object that exists and has definitely failed. Its instance is not Ready, but only its
 * resource's {@link Outcome} decides whether dependents go ahead and what is pruned.
 *
 * @param why a sentence that names the object
 * @param failWhen the condition that holds, or empty for a failure in the object's own status
 */
public record ObjectFailure(ObjectRef object, String why, Optional<Expression> failWhen) {}
