package dev.jackdaw.authoring.workspace;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.KindSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The instances whose definition is in a cluster, and not among the files. Each is checked against
 * the schema that the cluster serves, which an edit that was refused has not changed.
 *
 * @param count includes those whose kind or version is mistyped
 * @param problems their mistakes
 */
public record ServedInstances(int count, List<Problem> problems) {
  public static final ServedInstances NONE = new ServedInstances(0, List.of());

  /**
   * Checks the documents that the workspace skipped. It must have been loaded with the cluster's
   * kinds.
   *
   * @param kinds those that count as instances
   * @param areDefined false if they are all the custom kinds, so that a mere namesake means nothing
   */
  public static ServedInstances in(Workspace workspace, Set<GroupKind> kinds, boolean areDefined) {
    var groups = new HashSet<>(workspace.groupsOfDefinitions());
    kinds.forEach(kind -> groups.add(kind.group()));
    List<String> names = kinds.stream().map(GroupKind::kind).sorted().toList();
    var problems = new ArrayList<Problem>();
    int count = 0;
    for (Document document : workspace.others()) {
      ApiKind kind = ApiKind.of(document.root());
      Optional<KindSchema> schema = workspace.kinds().find(kind);
      if (schema.isPresent() && kinds.contains(kind.groupKind())) {
        count++;
        problems.addAll(
            Problem.allIn(document, ObjectCheck.of(document.root(), schema.get()).errors()));
      } else if (schema.isEmpty()
          && (groups.contains(kind.group()) || (areDefined && names.contains(kind.kind())))) {
        count++;
        problems.add(unserved(document, workspace.kinds().kinds(), kinds, names));
      }
    }
    return new ServedInstances(count, List.copyOf(problems));
  }

  private static Problem unserved(
      Document document, List<ApiKind> served, Set<GroupKind> kinds, List<String> names) {
    ApiKind kind = ApiKind.of(document.root());
    String versions =
        served.stream()
            .filter(one -> one.kind().equals(kind.kind()) && kinds.contains(one.groupKind()))
            .map(one -> "`apiVersion: %s`".formatted(one.apiVersion()))
            .collect(joining(" or "));
    if (!versions.isEmpty()) {
      return MislabelledDocuments.withWrongVersion(document, versions);
    }
    String message =
        "neither the files nor the cluster have the kind %s (%s)"
            .formatted(kind.kind(), kind.apiVersion());
    return Problem.in(document, Code.NO_DEFINITION, FieldPath.of("kind"), message)
        .withHint(
            Spelling.hint(kind.kind(), names)
                .filter(_ -> !names.contains(kind.kind()))
                .orElse(
                    "add the file of its definition, or apply the definition and wait until it is Ready"));
  }
}
