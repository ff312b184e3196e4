/** The language server. It turns the answers of the compiler and the linter into the protocol's. */
@NullMarked
package dev.jackdaw.lsp;

import org.jspecify.annotations.NullMarked;
