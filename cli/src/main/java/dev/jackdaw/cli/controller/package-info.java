/** The controller command, with kro's flags. */
@NullMarked
package dev.jackdaw.cli.controller;

import org.jspecify.annotations.NullMarked;
