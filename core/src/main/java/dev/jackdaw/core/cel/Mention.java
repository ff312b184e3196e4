package dev.jackdaw.core.cel;

import dev.jackdaw.core.document.Place;

/** One place where an expression names a variable. */
public record Mention(String name, Place at) {}
