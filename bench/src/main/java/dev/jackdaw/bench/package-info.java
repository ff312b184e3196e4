/** The benchmark. It knows a controller only as a program, and by what the API server saw. */
@NullMarked
package dev.jackdaw.bench;

import org.jspecify.annotations.NullMarked;
