package dev.jackdaw.core.simpleschema;

import dev.jackdaw.core.document.Place;

/**
 * One {@code key=value} of a declaration.
 *
 * @param value without its quotes and escapes
 * @param at the place of the whole marker
 */
record Marker(String key, String value, Place keyAt, Place at) {}
