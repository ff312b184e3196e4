package dev.jackdaw.core.definition;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.KroDifference;
import dev.jackdaw.core.graph.Graph;
import java.util.List;

/** The outcome of compiling a Graph. Places are relative to the Graph's root. */
public sealed interface GraphCompilation {
  /** What kro would refuse in the Graph, though we do not. */
  List<KroDifference> differences();

  record Accepted(Graph graph, List<KroDifference> differences) implements GraphCompilation {}

  /** At least one mistake. */
  record Rejected(List<Diagnostic> errors, List<KroDifference> differences)
      implements GraphCompilation {}
}
