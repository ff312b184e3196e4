/** Kubernetes kinds and their OpenAPI schemas. */
@NullMarked
package dev.jackdaw.core.schema;

import org.jspecify.annotations.NullMarked;
