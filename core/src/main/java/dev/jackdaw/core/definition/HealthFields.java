package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.cel.Field;
import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.crd.StatusSchema;
import dev.jackdaw.core.definition.DefinitionSpec.Entry;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.HealthRules;
import dev.jackdaw.core.graph.HealthRules.StatusStyle;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** A resource's {@code readiness} and {@code failWhen}, with their expressions parsed. */
record HealthFields(boolean auto, boolean builtInFailures, List<Rule> rules) {
  static final String READINESS = "readiness";
  static final String FAIL_WHEN = "failWhen";
  static final Shape RULES =
      new Shape.ListOf(
          new Shape.Fields()
              .required(Shape.Plain.STRING, "when")
              .optional(Shape.Plain.STRING, "message"));

  private static final String AUTO = "Auto";
  private static final Field TEXT =
      new Field(Optional.of(Schema.of(Schemas.typed("string"))), false);

  /** One entry of {@code failWhen}. {@code computed} is the message, if that has an expression. */
  record Rule(CelSource when, String message, Optional<CelSource> computed) {}

  static HealthFields of(Resource resource, Findings findings) {
    JsonNode entries = resource.json().path(FAIL_WHEN);
    var rules = new ArrayList<Rule>();
    for (int i = 0; i < entries.size(); i++) {
      rule(entries.path(i), resource.path().key(FAIL_WHEN).index(i), findings)
          .ifPresent(rules::add);
    }
    boolean auto = isAuto(resource, findings);
    boolean turnedOff = entries.isArray() && entries.isEmpty();
    // A referenced object is someone else's, so its failure counts only if the author asks for it.
    return new HealthFields(auto, !turnedOff && (auto || resource.form().isWritten()), rules);
  }

  /** Without the rules that have an expression which fails the test. Every one is tested. */
  HealthFields keeping(Predicate<CelSource> isAllowed) {
    var kept = new ArrayList<Rule>();
    for (Rule rule : rules) {
      boolean allowsWhen = isAllowed.test(rule.when());
      if (rule.computed().map(isAllowed::test).orElse(true) && allowsWhen) {
        kept.add(rule);
      }
    }
    return new HealthFields(auto, builtInFailures, kept);
  }

  /** Type-checks the messages, and has {@code asPredicate} check each {@code when}. */
  HealthRules check(
      Optional<KindSchema> kind,
      Scope scope,
      Function<CelSource, List<Expression>> asPredicate,
      Findings findings) {
    var checked = new ArrayList<HealthRules.FailWhen>();
    for (Rule rule : rules) {
      List<Expression> when = asPredicate.apply(rule.when());
      Optional<Template> message = messageOf(rule, scope, findings);
      when.forEach(predicate -> checked.add(new HealthRules.FailWhen(predicate, message)));
    }
    StatusStyle style = kind.map(HealthFields::styleOf).orElse(StatusStyle.UNKNOWN);
    return new HealthRules(auto, builtInFailures, List.copyOf(checked), style);
  }

  private static Optional<Template> messageOf(Rule rule, Scope scope, Findings findings) {
    if (rule.computed().isPresent()) {
      return rule.computed()
          .get()
          .checkFor(TEXT, scope, findings)
          .map(text -> new Template.Computed(FieldPath.of(FAIL_WHEN), text));
    }
    return Optional.of(rule.message())
        .filter(text -> !text.isEmpty())
        .map(text -> new Template.Literal(Json.NODES.stringNode(text)));
  }

  private static Optional<Rule> rule(JsonNode entry, FieldPath path, Findings findings) {
    Optional<CelSource> when =
        entry
            .path("when")
            .stringValueOpt()
            .flatMap(
                text -> StandaloneExpressions.parse(new Entry(text, path.key("when")), findings));
    String message = Json.text(entry.path("message"));
    Optional<CelSource> computed =
        CelSource.hasExpression(message)
            ? CelSource.parse(message, path.key("message"), findings)
            : Optional.empty();
    return when.map(source -> new Rule(source, message, computed));
  }

  private static boolean isAuto(Resource resource, Findings findings) {
    Optional<String> written = resource.json().path(READINESS).stringValueOpt();
    if (written.isPresent() && !written.get().equals(AUTO)) {
      findings.error(
          Code.INVALID_VALUE,
          new Place.Value(resource.path().key(READINESS)),
          "`readiness` must be Auto",
          Spelling.hint(written.get(), List.of(AUTO))
              .orElse("put conditions of your own in `readyWhen`"));
    }
    return written.isPresent();
  }

  private static StatusStyle styleOf(KindSchema kind) {
    Optional<Schema> status = kind.schema().property("status");
    if (status.filter(found -> StatusSchema.isOfInstance(found.json())).isPresent()) {
      return StatusStyle.INSTANCE;
    }
    // Kubernetes' oldest kinds, such as Service, declare conditions that nothing need ever write.
    return kind.type().kind().group().contains(".")
            && status.flatMap(found -> found.property("conditions")).isPresent()
        ? StatusStyle.CONDITIONS
        : StatusStyle.UNKNOWN;
  }
}
