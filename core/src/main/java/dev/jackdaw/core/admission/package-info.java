/** What an API server would make of an object or a CRD, worked out without one. */
@NullMarked
package dev.jackdaw.core.admission;

import org.jspecify.annotations.NullMarked;
