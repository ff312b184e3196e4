package dev.jackdaw.core.definition;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.FieldPattern;
import dev.jackdaw.core.graph.FieldPattern.Items;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one entry of {@code ignoreFields}, and checks it against the kind's schema. */
final class FieldPatterns {
  private static final Pattern STEP =
      Pattern.compile(
          "(?:^(?!\\.)|(?<!^)\\.)(?<key>[A-Za-z0-9_-]+)"
              + "|\\[(?<quote>[\"'])(?<quoted>[^\"']+)\\k<quote>]"
              + "|\\[(?<item>\\*|[0-9]{1,6})]");
  private static final Pattern CONTROLLER_KEY =
      Pattern.compile(
          "((internal\\.)?kro\\.run|applyset\\.kubernetes\\.io|jackdaw\\.dev)/.*|app\\.kubernetes\\.io/managed-by");
  private static final int MAX_LENGTH = 1000;
  private static final Set<String> NOT_APPLIED = Set.of("apiVersion", "kind", "status");
  private static final Set<String> METADATA_MAPS = Set.of("labels", "annotations");
  private static final Schema ANYTHING = Schema.of(Schemas.anyValue());

  private final DefinitionSpec.Entry entry;
  private final Findings findings;
  private final List<FieldPattern.Step> steps = new ArrayList<>();

  FieldPatterns(DefinitionSpec.Entry entry, Findings findings) {
    this.entry = entry;
    this.findings = findings;
  }

  /** Empty once the mistake is reported. */
  Optional<FieldPattern> read(Schema kind) {
    String text = entry.text();
    if (text.length() > MAX_LENGTH) {
      return refuse(Code.LIMIT_EXCEEDED, "a path may have at most " + MAX_LENGTH + " characters");
    }
    Matcher step = STEP.matcher(text).useAnchoringBounds(false).useTransparentBounds(true);
    Schema schema = kind;
    int at = 0;
    do {
      if (!step.region(at, text.length()).lookingAt()) {
        return refuse(
            Code.INVALID_VALUE,
            "`%s` is not a field path".formatted(text),
            Optional.of(
                "write spec.replicas, metadata.labels[\"example.com/tier\"] or"
                    + " spec.containers[*].image"));
      }
      String parent = text.substring(0, at);
      String item = step.group("item");
      Optional<Schema> below =
          item != null
              ? items(schema, item, parent)
              : field(
                  schema,
                  Objects.requireNonNullElse(step.group("key"), step.group("quoted")),
                  parent);
      if (below.isEmpty()) {
        return Optional.empty();
      }
      schema = below.get();
      at = step.end();
    } while (at < text.length());
    return whyNotIgnorable()
        .map(why -> this.<FieldPattern>refuse(Code.INVALID_VALUE, why))
        .orElseGet(() -> Optional.of(new FieldPattern(List.copyOf(steps))));
  }

  private Optional<Schema> field(Schema parent, String name, String parentText) {
    if (parent.type().equals("array")) {
      return refuse(
          Code.TYPE_MISMATCH,
          "`%s` is a list".formatted(parentText),
          Optional.of("write `%s[*]` for every item".formatted(parentText)));
    }
    if (Json.text(parent.json().path("x-kubernetes-map-type")).equals("atomic")) {
      return indivisible(parentText);
    }
    steps.add(new FieldPattern.Key(name));
    boolean open =
        parent.preservesUnknownFields()
            || (parent.type().equals("object") && parent.propertyNames().isEmpty());
    Optional<Schema> declared = parent.field(name);
    if (declared.isPresent() || open) {
      return Optional.of(declared.orElse(ANYTHING));
    }
    String owner = parentText.isEmpty() ? "the kind" : "`" + parentText + "`";
    return refuse(
        Code.UNKNOWN_FIELD,
        "%s has no field `%s`".formatted(owner, name),
        Spelling.hint(name, parent.propertyNames()));
  }

  private Optional<Schema> items(Schema list, String which, String parentText) {
    if (!list.type().equals("array") && !list.preservesUnknownFields()) {
      return refuse(Code.TYPE_MISMATCH, "`%s` is not a list".formatted(parentText));
    }
    if (!list.listType().equals("map")) {
      return indivisible(parentText);
    }
    OptionalInt position =
        which.equals("*") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(which));
    steps.add(new Items(position, list.listMapKeys()));
    return Optional.of(list.items().orElse(ANYTHING));
  }

  private Optional<String> whyNotIgnorable() {
    if (!(steps.getLast() instanceof FieldPattern.Key(var last))
        || !(steps.getFirst() instanceof FieldPattern.Key(var top))) {
      return Optional.of("a path must end at a field, not at an item of a list");
    }
    if (NOT_APPLIED.contains(top)) {
      return Optional.of("`%s` cannot be ignored".formatted(top));
    }
    if (top.equals("metadata")
        && !(steps.size() == 3
            && steps.get(1) instanceof FieldPattern.Key(var map)
            && METADATA_MAPS.contains(map))) {
      return Optional.of("of `metadata`, only a single label or annotation can be ignored");
    }
    if (top.equals("metadata") && CONTROLLER_KEY.matcher(last).matches()) {
      return Optional.of("`%s` is set by the controller, so it cannot be ignored".formatted(last));
    }
    boolean identifies =
        steps.size() > 1
            && steps.get(steps.size() - 2) instanceof Items(_, var keys)
            && keys.contains(last);
    return identifies
        ? Optional.of("`%s` identifies the item, so it cannot be ignored".formatted(last))
        : Optional.empty();
  }

  private Optional<Schema> indivisible(String whole) {
    return refuse(
        Code.INVALID_VALUE,
        "the API server replaces `%s` as a whole, so a part of it cannot be ignored"
            .formatted(whole),
        Optional.of("ignore `%s` itself".formatted(whole)));
  }

  private <T> Optional<T> refuse(Code code, String message) {
    return refuse(code, message, Optional.empty());
  }

  private <T> Optional<T> refuse(Code code, String message, Optional<String> hint) {
    findings.error(code, new Place.Value(entry.path()), message, hint);
    return Optional.empty();
  }
}
