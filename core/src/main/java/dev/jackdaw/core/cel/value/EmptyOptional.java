package dev.jackdaw.core.cel.value;

import tools.jackson.databind.node.NullNode;

/** The JSON of an empty optional: a null that a manifest can tell from any other. */
public final class EmptyOptional extends NullNode {
  private static final long serialVersionUID = 1;

  public static final EmptyOptional NODE = new EmptyOptional();

  private EmptyOptional() {}
}
