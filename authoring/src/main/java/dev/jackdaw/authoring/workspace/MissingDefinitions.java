package dev.jackdaw.authoring.workspace;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds instances that were given without their definition. */
final class MissingDefinitions {
  private static final Pattern DEFINING_KIND =
      Pattern.compile("(ResourceGraph|CompositeResource|CustomResource)Definition");

  private MissingDefinitions() {}

  /**
   * A folder may hold anything, such as a Kustomization. So beside instances that are defined, an
   * unknown kind counts only in a group that definitions use.
   */
  static List<Problem> among(Workspace workspace, Set<GroupKind> definedElsewhere) {
    if (workspace.problems().stream().anyMatch(MissingDefinitions::mayHideADefinition)) {
      return List.of();
    }
    Set<String> groups = workspace.groupsOfDefinitions();
    boolean hasNoInstance = workspace.instancesAndGraphs().isEmpty() && workspace.xrs().isEmpty();
    var problems = new ArrayList<Problem>();
    for (Document document : workspace.others()) {
      ApiKind kind = ApiKind.of(document.root());
      boolean suspect =
          groups.contains(kind.group())
              || (hasNoInstance
                  && !Metadata.of(document.root()).name().isEmpty()
                  && kind.group().contains("."));
      if (definedElsewhere.contains(kind.groupKind())
          || (suspect && workspace.kinds().find(kind).isEmpty())) {
        problems.add(problemOf(document, workspace));
      }
    }
    return problems;
  }

  /** The text of a file that was refused as a whole is not known. */
  private static boolean mayHideADefinition(Problem problem) {
    String text = problem.at().source().text();
    return (problem.code() == Code.SYNTAX || problem.code() == Code.LIMIT_EXCEEDED)
        && (text.isEmpty() || DEFINING_KIND.matcher(text).find());
  }

  static List<Problem> inGroups(Workspace workspace, Set<String> groups) {
    return workspace.others().stream()
        .filter(document -> groups.contains(ApiKind.of(document.root()).group()))
        .filter(document -> workspace.kinds().find(ApiKind.of(document.root())).isEmpty())
        .map(document -> problemOf(document, workspace))
        .toList();
  }

  private static Problem problemOf(Document document, Workspace workspace) {
    ApiKind kind = ApiKind.of(document.root());
    List<String> defined = workspace.apis().stream().map(api -> api.groupKind().kind()).toList();
    String hint =
        Spelling.hint(kind.kind(), defined)
            .orElse(
                "add the file of its ResourceGraphDefinition; if it is not an instance, pass its CRD with --crds");
    String message =
        "no definition among the files makes the kind %s (%s)"
            .formatted(kind.kind(), kind.apiVersion());
    return Problem.in(document, Code.NO_DEFINITION, FieldPath.of("kind"), message).withHint(hint);
  }
}
