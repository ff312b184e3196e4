package dev.jackdaw.cli;

import com.google.common.base.Suppliers;
import dev.jackdaw.authoring.lint.DeprecatedVersions;
import dev.jackdaw.authoring.workspace.ServedInstances;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.inspect.live.LiveDefinitions;
import dev.jackdaw.kube.discovery.Discovery;
import dev.jackdaw.kube.rest.ApiException;
import dev.jackdaw.kube.rest.ApiServer;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Checks the instances whose definitions are in a cluster, which it lists when first needed. */
final class ClusterInstances {
  private final Discovery discovery;

  /** Empty if the user may not list them. */
  private final Supplier<Optional<LiveDefinitions>> definitions;

  ClusterInstances(ApiServer server, Discovery discovery, Terminal terminal) {
    this.discovery = discovery;
    definitions = Suppliers.memoize(() -> list(server, discovery, terminal));
  }

  private static Optional<LiveDefinitions> list(
      ApiServer server, Discovery discovery, Terminal terminal) {
    return ApiException.unlessForbidden(
        () -> Optional.of(new LiveDefinitions(server, discovery)),
        _ -> {
          terminal.remark(
              "You may not list the cluster's definitions, so every custom resource is checked as an instance.");
          return Optional.empty();
        });
  }

  ServedInstances in(Workspace files) {
    if (files.others().isEmpty()) {
      return ServedInstances.NONE;
    }
    return definitions.get().map(live -> definedIn(live, files)).orElseGet(() -> custom(files));
  }

  private ServedInstances custom(Workspace files) {
    Set<GroupKind> custom =
        discovery.customKinds().stream()
            .map(one -> one.type().kind().groupKind())
            .collect(Collectors.toSet());
    return ServedInstances.in(files, custom, false);
  }

  private static ServedInstances definedIn(LiveDefinitions definitions, Workspace files) {
    ServedInstances found = ServedInstances.in(files, definitions.kinds(), true);
    var problems = new ArrayList<>(found.problems());
    for (Document document : files.others()) {
      definitions
          .definitionOf(ApiKind.of(document.root()).groupKind())
          .flatMap(definition -> DeprecatedVersions.of(document, definition))
          .ifPresent(problems::add);
    }
    return new ServedInstances(found.count(), problems);
  }
}
