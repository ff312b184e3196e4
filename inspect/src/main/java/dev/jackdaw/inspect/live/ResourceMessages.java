package dev.jackdaw.inspect.live;

import dev.jackdaw.authoring.diff.MessageRedactor;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.plan.Cause;
import dev.jackdaw.core.plan.Outcome;
import dev.jackdaw.core.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Decides how much a report may repeat of what is said about one resource. */
record ResourceMessages(Node node, Plan plan, BiPredicate<String, FieldPath> mayBeSecret) {
  private static final FieldPath METADATA = FieldPath.of("metadata");
  private static final List<FieldPath> ADDRESS =
      List.of(METADATA.key("name"), METADATA.key("namespace"));

  /** Whether any of its fields or messages is computed from a value that may be a Secret's. */
  boolean mayQuoteSecret() {
    Stream<Template.Computed> messages =
        node.health().failWhen().stream()
            .flatMap(rule -> rule.message().stream())
            .flatMap(message -> message.computedFields().stream());
    return node.holdsSecret()
        || mayBeSecret.test(node.id(), FieldPath.ROOT)
        || Stream.concat(node.template().computedFields().stream(), messages)
            .anyMatch(this::readsSecret);
  }

  /** The name of an object is public only once the object exists. */
  boolean mayHaveSecretName() {
    return node.template().computedFields().stream()
        .filter(field -> ADDRESS.stream().anyMatch(part -> part.startsWith(field.path())))
        .anyMatch(this::readsSecret);
  }

  /** It keeps the planner's own words, which quote no value but the name of an object. */
  MessageRedactor redactor() {
    var phrases = new ArrayList<>(List.of(node.type().kind().kind()));
    plan.failuresOf(node).forEach(failure -> phrases.add(failure.object().toString()));
    Outcome outcome = plan.outcome(node.id());
    switch (outcome) {
      case Outcome.Unready(var object, var why, _) ->
          phrases.add(
              why.startsWith(object + " is not ready: ")
                  ? why.split("\\. It reports ", 2)[0]
                  : object.toString());
      case Outcome.Failed(Cause.Rejected _), Outcome.Failed(Cause.Several _) -> {}
      case Outcome.Blocked _,
          Outcome.Waiting _,
          Outcome.Excluded(Cause.NotIncluded _),
          Outcome.Excluded(Cause.DependencyExcluded _),
          Outcome.Failed(Cause.ExpressionFailed _) ->
          phrases.add(outcome.explain());
      default -> {
        if (!mayHaveSecretName()) {
          phrases.add(outcome.explain());
        }
      }
    }
    return new MessageRedactor(phrases);
  }

  /** A field that reads an iterator is taken to read the items of all of them. */
  private boolean readsSecret(Template.Computed field) {
    boolean iterates =
        node.forEach().stream()
            .anyMatch(one -> field.expression().references().contains(one.iterator()));
    return readsSecret(field.expression())
        || (iterates && node.forEach().stream().anyMatch(one -> readsSecret(one.items())));
  }

  private boolean readsSecret(Expression expression) {
    return expression.term(name -> new Term.Read(name, List.of())).reads().stream()
        .anyMatch(
            read -> isSecret(read.variable(), FieldPath.of(read.path().toArray(String[]::new))));
  }

  private boolean isSecret(String variable, FieldPath path) {
    Optional<Node> read = plan.node(variable);
    boolean isObject = read.map(one -> !one.isDef()).orElse(variable.equals(Graph.INSTANCE));
    return !(isObject && ADDRESS.contains(path))
        && (mayBeSecret.test(variable, path) || read.filter(Node::holdsSecret).isPresent());
  }
}
