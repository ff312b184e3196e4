package dev.jackdaw.core.cel;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.cel.common.ast.CelExpr;
import dev.jackdaw.core.cel.check.FreeNames;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.value.IncludedResources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what one expression names: directly, or as {@code resources.?id}. */
final class Mentions {
  private Mentions() {}

  static Stream<Mention> in(Parsed piece) {
    List<FreeNames.Use> uses =
        FreeNames.in(piece, CelLibrary.ofDefinitions()).stream()
            .filter(
                use ->
                    use.role() == FreeNames.Role.VARIABLE || use.name().equals(CelSource.RUNTIME))
            .toList();
    Map<Long, CelExpr> selections = selectionsOfResources(piece, uses);
    return uses.stream()
        .map(
            use -> {
              CelExpr selection = selections.get(use.node().id());
              return selection == null
                  ? new Mention(use.name(), piece.placeOf(use.node()), false)
                  : new Mention(idIn(selection), piece.placeOf(selection), true);
            });
  }

  static Stream<String> possibleIterators(Parsed piece) {
    return FreeNames.in(piece, CelLibrary.ofDefinitions()).stream()
        .filter(use -> use.role() == FreeNames.Role.QUALIFIER_OR_VARIABLE)
        .map(FreeNames.Use::name);
  }

  /** Whether all that is read of an object is its name, namespace or UID. */
  static boolean readOnlyNameOf(String variable, List<Parsed> pieces) {
    List<String> objects =
        List.of(
            variable,
            IncludedResources.NAME + "." + variable,
            IncludedResources.NAME + ".?" + variable);
    var names = new ArrayList<String>();
    for (String key : List.of("name", "namespace", "uid")) {
      objects.forEach(object -> names.add(object + ".metadata." + key));
    }
    int objectReads = 0;
    int nameReads = 0;
    for (CelExpr node : pieces.stream().flatMap(piece -> piece.nodes().stream()).toList()) {
      if (!CelTrees.identifier(node).isEmpty() || CelTrees.selectedField(node).isPresent()) {
        String path = CelTrees.path(node);
        objectReads += !isTest(node) && objects.contains(path) ? 1 : 0;
        nameReads += names.contains(path) ? 1 : 0;
      }
    }
    return objectReads == nameReads;
  }

  /**
   * By the id of the {@code resources} that each selects from. A plain {@code resources.id} counts
   * only beside a {@code has()} of it, since alone it would wait for an excluded resource for ever.
   */
  private static Map<Long, CelExpr> selectionsOfResources(Parsed piece, List<FreeNames.Use> uses) {
    Set<Long> free =
        uses.stream()
            .filter(use -> use.name().equals(IncludedResources.NAME))
            .map(use -> use.node().id())
            .collect(toSet());
    if (free.isEmpty()) {
      return Map.of();
    }
    List<CelExpr> selections =
        piece.nodes().stream()
            .filter(
                node -> CelTrees.selectedField(node).isPresent() && free.contains(operandOf(node)))
            .toList();
    Set<String> tested =
        selections.stream().filter(Mentions::isTest).map(Mentions::idIn).collect(toSet());
    return selections.stream()
        .filter(node -> !CelTrees.function(node).isEmpty() || tested.contains(idIn(node)))
        .collect(toMap(Mentions::operandOf, node -> node, (first, _) -> first));
  }

  private static long operandOf(CelExpr selection) {
    return CelTrees.children(selection).getFirst().id();
  }

  private static String idIn(CelExpr selection) {
    return CelTrees.selectedField(selection).orElseThrow();
  }

  private static boolean isTest(CelExpr node) {
    return node.getKind() == CelExpr.ExprKind.Kind.SELECT && node.select().testOnly();
  }
}
