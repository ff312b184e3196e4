package dev.jackdaw.core.cel;

import dev.jackdaw.core.schema.Schema;
import java.util.Optional;

/**
 * The field of a template that a result is for.
 *
 * @param schema empty if the field takes anything
 * @param lenient whether the template is a collection's or the field lies beneath a map key, where
 *     kro does not compare the fields of objects
 */
public record Field(Optional<Schema> schema, boolean lenient) {}
