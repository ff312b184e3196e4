package dev.jackdaw.gate.policy;

import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.Selections;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.simpleschema.Vocabulary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What an editor needs to know of a policy's expressions. It takes any input. */
public final class PolicyExpressions {
  private static final Pattern PLACE =
      Pattern.compile(
          ".*\\.(expression|messageExpression|appliesWhen)|cluster\\.(parameters\\W.*|gpus\\.ceiling)");

  private PolicyExpressions() {}

  /** Empty if no expression belongs at the path, or the guarded kind has no sound definition. */
  public static Optional<Scope> scopeAt(Document policy, FieldPath path, Workspace workspace) {
    return Optional.ofNullable(workspace.apisByKind().get(Policy.guardedBy(policy)))
        .filter(_ -> isExpression(path))
        .map(api -> new PolicyCompiler(policy, api, workspace.kinds()).scopeAt(path));
  }

  /** Where it names resources of the guarded kind's definition. */
  public static List<Mention> idsIn(Document policy) {
    var ids = new ArrayList<Mention>();
    FieldPath.ROOT.forEachStringIn(
        policy.root(),
        (path, text) -> {
          if (isExpression(path)) {
            ids.addAll(Selections.from(Set.of(Policy.CHILDREN, Policy.OLD_CHILDREN), text, path));
          }
        });
    return ids;
  }

  /** Whether an expression has the word but does not parse, so that its ids are unknown. */
  public static boolean hasUnparsed(Document policy, String word) {
    var mistakes = new Findings();
    FieldPath.ROOT.forEachStringIn(
        policy.root(),
        (path, text) -> {
          if (isExpression(path) && text.contains(word)) {
            var _ = Parsed.of(text, path, mistakes);
          }
        });
    return !mistakes.errors().isEmpty();
  }

  /** Where the policy itself declares a variable, or a field of its context. */
  public static Optional<Place> declarationOf(Document policy, FieldPath origin) {
    FieldPath context = FieldPath.of(Policy.CONTEXT);
    if (origin.startsWith(context)) {
      return Vocabulary.declarationOf(policy.root(), context, origin.below(context))
          .map(Place.Key::new);
    }
    FieldPath variables = FieldPath.of(Policy.VARIABLES);
    return IntStream.range(0, variables.in(policy.root()).size())
        .mapToObj(i -> variables.index(i).key("name"))
        .filter(name -> origin.equals(variables.key(Json.text(name.in(policy.root())))))
        .<Place>map(Place.Value::new)
        .findFirst();
  }

  /** What the definition's own expressions call a field of the instance, or a resource. */
  public static Optional<FieldPath> inDefinition(FieldPath origin) {
    FieldPath instance = FieldPath.of(Graph.INSTANCE);
    Map<FieldPath, FieldPath> variables =
        Map.of(
            FieldPath.of(Policy.OBJECT), instance,
            FieldPath.of(Policy.OLD_OBJECT), instance,
            FieldPath.of(Policy.INSTANCES).index(0), instance,
            FieldPath.of(Policy.CHILDREN), FieldPath.ROOT);
    return variables.entrySet().stream()
        .filter(variable -> origin.startsWith(variable.getKey()))
        .map(variable -> variable.getValue().resolve(origin.below(variable.getKey())))
        .findFirst();
  }

  private static boolean isExpression(FieldPath path) {
    return !path.startsWith(FieldPath.of(Policy.CONTEXT))
        && PLACE.matcher(path.toString()).matches();
  }
}
