/** Works out the least rights that definitions need. */
@NullMarked
package dev.jackdaw.authoring.rbac;

import org.jspecify.annotations.NullMarked;
