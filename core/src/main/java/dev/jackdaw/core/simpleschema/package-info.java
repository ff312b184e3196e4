/** Turns SimpleSchema, the short form in which authors declare fields, into OpenAPI. */
@NullMarked
package dev.jackdaw.core.simpleschema;

import org.jspecify.annotations.NullMarked;
