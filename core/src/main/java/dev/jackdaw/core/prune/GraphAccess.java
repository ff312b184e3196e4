package dev.jackdaw.core.prune;

import dev.jackdaw.core.definition.GraphCompiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.ManagedChild;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KroKinds;
import dev.jackdaw.core.schema.ObjectRef.Identity;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The service account that a Graph acts as, with its bindings and their roles. A Graph that makes
 * another must keep these until the other has gone, since it deletes its objects with them.
 */
public final class GraphAccess {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final GroupKind ACCOUNT = new GroupKind("", "ServiceAccount");

  private GraphAccess() {}

  /** What the Graphs among {@code users} need, going by the bindings among {@code objects}. */
  public static Set<Identity> neededBy(List<ManagedChild> users, List<ManagedChild> objects) {
    Set<Identity> accounts =
        users.stream()
            .filter(user -> user.ref().identity().kind().equals(KroKinds.GRAPH.kind().groupKind()))
            .map(
                graph ->
                    new Identity(
                        ACCOUNT, graph.ref().namespace(), GraphCompiler.accountOf(graph.object())))
            .collect(Collectors.toSet());
    var needed = new HashSet<>(accounts);
    for (ManagedChild binding : objects) {
      if (binding.ref().type().kind().group().equals(RBAC)
          && binding
              .object()
              .path("subjects")
              .valueStream()
              .anyMatch(subject -> accounts.contains(subjectOf(binding, subject)))) {
        needed.add(binding.ref().identity());
        needed.add(roleOf(binding));
      }
    }
    return needed;
  }

  private static Identity subjectOf(ManagedChild binding, JsonNode subject) {
    String namespace = Json.text(subject.path("namespace"));
    return new Identity(
        new GroupKind("", Json.text(subject.path("kind"))),
        namespace.isEmpty() ? binding.ref().namespace() : namespace,
        Json.text(subject.path("name")));
  }

  private static Identity roleOf(ManagedChild binding) {
    JsonNode role = binding.object().path("roleRef");
    String kind = Json.text(role.path("kind"));
    return new Identity(
        new GroupKind(RBAC, kind),
        kind.equals("Role") ? binding.ref().namespace() : "",
        Json.text(role.path("name")));
  }
}
