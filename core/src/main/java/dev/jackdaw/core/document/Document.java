package dev.jackdaw.core.document;

import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One YAML or JSON document, which remembers where each of its values was written. */
public final class Document {
  private final Source source;
  private final PositionedValue top;

  Document(Source source, PositionedValue top) {
    this.source = source;
    this.top = top;
  }

  public JsonNode root() {
    return top.value();
  }

  PositionedValue top() {
    return top;
  }

  public Source source() {
    return source;
  }

  public String file() {
    return source.name();
  }

  /** The items of a list such as {@code kubectl get} prints, and otherwise this document alone. */
  public List<Document> objects() {
    return root().path("items").isArray()
        ? items().stream().flatMap(item -> item.objects().stream()).toList()
        : List.of(this);
  }

  /** The items of such a list, which may be lists themselves. */
  public List<Document> items() {
    return Optional.ofNullable(top.fields().get("items")).stream()
        .flatMap(items -> items.value().items().stream())
        .map(item -> new Document(source, withKindOfList(item)))
        .toList();
  }

  /**
   * The API server leaves the kind out of the items of, say, a {@code DeploymentList}, and kubectl
   * fills it in.
   */
  private PositionedValue withKindOfList(PositionedValue item) {
    String listKind = Json.text(root().path("kind"));
    if (!(item.value() instanceof ObjectNode object)
        || !Json.text(object.path("kind")).isEmpty()
        || !Json.text(object.path("apiVersion")).isEmpty()
        || listKind.matches("(List)?")) {
      return item;
    }
    ObjectNode kind =
        Json.object()
            .put("apiVersion", Json.text(root().path("apiVersion")))
            .put("kind", listKind.replaceFirst("List$", ""));
    return item.withValue(kind.deepCopy().setAll(object).setAll(kind));
  }

  /** Where a place is in the file or, if it is absent, where its nearest existing parent is. */
  public Span locate(Place place) {
    PositionedValue at = top;
    Span label = new Span(source, at.start(), at.end());
    for (FieldPath.Step step : place.path().steps()) {
      switch (step) {
        case FieldPath.Key(var name) -> {
          PositionedValue.Field field = at.fields().get(name);
          if (field == null) {
            return label;
          }
          at = field.value();
          label = new Span(source, field.keyStart(), field.keyEnd());
        }
        case FieldPath.Index(var position) -> {
          if (position < 0 || position >= at.items().size()) {
            return label;
          }
          at = at.items().get(position);
          label = new Span(source, at.start(), at.end());
        }
      }
    }
    var value = new Span(source, at.start(), at.end());
    // For a multi-line block or an empty value, pointing at the key is clearer.
    boolean knownByKey =
        at.start() == at.end() || (at.value().isContainer() && value.line() != label.line());
    JsonNode found = at.value();
    return switch (place) {
      case Place.Within(_, var start, var end) when found.isString() ->
          ScalarOffsets.narrow(value, found.stringValue(), start, end);
      case Place.Key _ -> label;
      case Place.Value _, Place.Within _ -> knownByKey ? label : value;
    };
  }

  @Override
  public String toString() {
    return new Span(source, top.start(), top.end()).toString();
  }
}
