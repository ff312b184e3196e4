package dev.jackdaw.crossplane.model;

import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.DnsNames;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where in a cluster the objects are that an XR names. */
public final class XrLookups {
  private XrLookups() {}

  /**
   * Whoever may edit an XR may edit its references, so those that lead out of its namespace, or
   * nowhere, are dropped.
   */
  public static List<ObjectRef> composedBy(
      Xr xr, Function<ApiKind, Optional<ResourceType>> served) {
    var composed = new LinkedHashSet<ObjectRef>();
    for (Xr.Ref ref : xr.refs()) {
      Optional<ResourceType> type = served.apply(ref.kind());
      if (type.isEmpty() || !ref.name().matches("[a-z0-9][-a-z0-9.:]*")) {
        continue;
      }
      String namespace = xr.namespace().isEmpty() ? ref.namespace() : xr.namespace();
      if (type.get().namespaced() && DnsNames.isLabel(namespace)) {
        composed.add(new ObjectRef(type.get(), namespace, ref.name()));
      } else if (!type.get().namespaced() && xr.namespace().isEmpty()) {
        composed.add(new ObjectRef(type.get(), "", ref.name()));
      }
    }
    return List.copyOf(composed);
  }
}
