package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds instances that were given without their definition. */
final class Undefined {
  private static final Place KIND = new Place.Value(FieldPath.of("kind"));

  private Undefined() {}

  /**
   * A folder may hold anything, such as a Kustomization. So beside instances that are defined, an
   * unknown kind counts only in a group that definitions use.
   */
  static List<Problem> among(Workspace workspace, Set<GroupKind> definedElsewhere) {
    List<ApiKind> defined = workspace.apis().stream().map(api -> api.type().kind()).toList();
    var groups = new HashSet<>(Set.of(Definitions.KIND.group()));
    defined.forEach(kind -> groups.add(kind.group()));
    var problems = new ArrayList<Problem>();
    for (Document document : workspace.others()) {
      ApiKind kind = ApiKind.of(document.root());
      boolean suspect =
          groups.contains(kind.group())
              || (workspace.instances().isEmpty()
                  && workspace.xrs().isEmpty()
                  && !Metadata.of(document.root()).name().isEmpty()
                  && kind.group().contains("."));
      if (definedElsewhere.contains(kind.groupKind())
          || (suspect && workspace.kinds().find(kind).isEmpty())) {
        String hint =
            Spelling.hint(kind.kind(), defined.stream().map(ApiKind::kind).toList())
                .orElse(
                    "add the file of its ResourceGraphDefinition; if it is no instance, pass its CRD with --crds");
        var error =
            new Diagnostic(
                Code.NO_DEFINITION,
                KIND,
                "no definition among the files makes the kind %s (%s)"
                    .formatted(kind.kind(), kind.apiVersion()));
        problems.add(Problem.in(document, error.withHint(hint)));
      }
    }
    return problems;
  }
}
