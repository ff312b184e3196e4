/** The commands that run a local cluster: the sandbox, and the guided tour of it. */
@NullMarked
package dev.jackdaw.cli.demo;

import org.jspecify.annotations.NullMarked;
