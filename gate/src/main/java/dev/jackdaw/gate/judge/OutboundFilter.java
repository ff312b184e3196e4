package dev.jackdaw.gate.judge;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.SecretValues;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What may leave the gate, for a model or in a reason. */
final class OutboundFilter {
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i).*((password|passwd|passphrase|secret|credential|(api|access|private|secret)[-_]?key)s?|token|(api|access|auth)[-_]?tokens|password[-_]?hash)");

  private final List<List<String>> secretInputs;
  private final SecretValues values;

  /**
   * The values of these Secrets, of the subjects' secret inputs and of the context's, are masked
   * wherever they appear.
   */
  OutboundFilter(
      List<List<String>> secretInputs,
      List<? extends JsonNode> secrets,
      List<Subject> subjects,
      JsonNode context) {
    this.secretInputs = secretInputs;
    ObjectNode inputs = Json.object();
    Consumer<JsonNode> note =
        value ->
            inputs
                .withObjectProperty("stringData")
                .put(String.valueOf(inputs.path("stringData").size()), value.asString(""));
    for (Subject subject : subjects) {
      Stream.concat(Stream.of(subject.now()), subject.previous().stream())
          .forEach(
              version -> redacted(version.object().path("spec"), List.of("spec"), false, note));
    }
    var _ = redacted(context, List.of(), false, note);
    values = SecretValues.of(Stream.concat(secrets.stream(), Stream.of(inputs)).toList());
  }

  /** Omits annotations and labels, because kubectl keeps a copy of the object in an annotation. */
  JsonNode stateOf(Facts facts) {
    return masked(redactedStateOf(facts));
  }

  /** Whether a secret's value is also in other text, which a model then sees only in part. */
  boolean hidesMore(Facts facts) {
    return !stateOf(facts).equals(redactedStateOf(facts));
  }

  private JsonNode redactedStateOf(Facts facts) {
    Subject subject = facts.subject();
    ObjectNode state =
        Json.object()
            .put("kind", subject.ref().type().kind().kind())
            .put("namespace", subject.ref().namespace())
            .put("name", subject.ref().name());
    state.set("spec", specOf(subject.now()));
    subject.previous().ifPresent(old -> state.set("previousSpec", specOf(old)));
    return state
        .set("figures", facts.figures())
        .set("context", redacted(facts.context(), List.of(), false, _ -> {}));
  }

  String mask(String text) {
    return values.mask(text);
  }

  private JsonNode specOf(Subject.Version version) {
    return redacted(version.object().path("spec"), List.of("spec"), false, _ -> {});
  }

  private JsonNode redacted(
      JsonNode value, List<String> path, boolean isInSecret, Consumer<JsonNode> hidden) {
    boolean isSecret =
        isInSecret
            || secretInputs.stream().anyMatch(input -> fits(input, path))
            || (!path.isEmpty() && CREDENTIAL.matcher(path.getLast()).matches());
    Function<String, List<String>> below =
        key -> Stream.concat(path.stream(), Stream.of(key)).toList();
    if (value.isArray()) {
      ArrayNode copy = Json.array();
      for (int i = 0; i < value.size(); i++) {
        copy.add(redacted(value.path(i), below.apply(String.valueOf(i)), isSecret, hidden));
      }
      return copy;
    }
    if (value.isObject() || value.isMissingNode()) {
      boolean isVariable = CREDENTIAL.matcher(Json.text(value.path("name"))).matches();
      ObjectNode copy = Json.object();
      for (String key : value.propertyNames()) {
        boolean hides = isSecret || (isVariable && key.equals("value"));
        copy.set(key, redacted(value.path(key), below.apply(key), hides, hidden));
      }
      return copy;
    }
    if (!isSecret || value.isBoolean()) {
      return value;
    }
    hidden.accept(value);
    return Json.NODES.stringNode(SecretValues.MASK);
  }

  private static boolean fits(List<String> input, List<String> path) {
    return input.size() == path.size()
        && IntStream.range(0, path.size())
            .allMatch(i -> input.get(i).equals(Term.ITEM) || input.get(i).equals(path.get(i)));
  }

  private JsonNode masked(JsonNode value) {
    if (value.isObject()) {
      ObjectNode copy = Json.object();
      value.forEachEntry((key, inner) -> copy.set(key, masked(inner)));
      return copy;
    }
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(this::masked).toList());
    }
    return value.isString() ? Json.NODES.stringNode(mask(value.stringValue())) : value;
  }
}
