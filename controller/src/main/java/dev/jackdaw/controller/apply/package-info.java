/** The one write path to an instance's children, and the marks that make them its own. */
@NullMarked
package dev.jackdaw.controller.apply;

import org.jspecify.annotations.NullMarked;
