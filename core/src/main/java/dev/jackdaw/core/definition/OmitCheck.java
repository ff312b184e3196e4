package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;

/** Where {@code omit()} may be called. */
record OmitCheck(boolean kroAllows, boolean namespacedInstances, Findings findings) {
  /** Returns whether the source is free of {@code omit()}. */
  boolean refuse(CelSource source) {
    String message = "omit() removes a field from a template, and has no meaning here";
    source.omitCall().ifPresent(call -> findings.error(Code.MISPLACED_EXPRESSION, call, message));
    return source.omitCall().isEmpty();
  }

  void noteKrosGate(Place call) {
    if (!kroAllows) {
      findings.kroRefuses("E17", call, "kro needs --feature-gates CELOmitFunction=true for omit()");
    }
  }

  void checkInTemplate(Place call, FieldPath path, ParsedResource resource) {
    FieldPath metadata = resource.declared().manifestPath().key("metadata");
    boolean needsNamespace =
        !namespacedInstances && resource.kind().filter(k -> k.type().namespaced()).isPresent();
    noteKrosGate(call);
    if (path.equals(metadata.key("name"))
        || (needsNamespace && path.equals(metadata.key("namespace")))) {
      findings.error(
          Code.MISPLACED_EXPRESSION,
          call,
          "\"metadata.%s\" identifies the object, so omit() cannot remove it"
              .formatted(path.equals(metadata.key("name")) ? "name" : "namespace"));
    }
  }
}
