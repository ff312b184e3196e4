package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.GroupKind;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** The inputs of an API that end up in a Secret: its own, or that of an instance which it makes. */
public final class SecretInputs {
  private SecretInputs() {}

  /** Each is a path from the instance's root, in which {@link Term#ITEM} stands for any item. */
  public static List<List<String>> of(Api api, Workspace workspace) {
    return of(api, workspace.kinds(), workspace.apis());
  }

  /** The same, where {@code apis} are those whose instances it may make. */
  public static List<List<String>> of(Api api, Catalog kinds, List<Api> apis) {
    return of(api, kinds, apis, new HashMap<>());
  }

  private static List<List<String>> of(
      Api api, Catalog kinds, List<Api> apis, Map<GroupKind, List<List<String>>> known) {
    List<List<String>> earlier = known.putIfAbsent(api.groupKind(), List.of());
    if (earlier != null) {
      return earlier;
    }
    var inputs = new LinkedHashSet<List<String>>();
    for (Resource resource : LintContext.of(api, kinds).written()) {
      GroupKind kind = resource.node().type().kind().groupKind();
      List<List<String>> fields =
          resource.isSecret()
              ? List.of(List.of("data"), List.of("stringData"))
              : apis.stream()
                  .filter(inner -> inner.groupKind().equals(kind))
                  .flatMap(inner -> of(inner, kinds, apis, known).stream())
                  .toList();
      for (List<String> field : fields) {
        Term value = resource.manifest().term();
        for (String key : field) {
          value = value.get(key);
        }
        InputFields.in(value).forEach(read -> inputs.add(read.path()));
      }
    }
    known.put(api.groupKind(), List.copyOf(inputs));
    return List.copyOf(inputs);
  }
}
