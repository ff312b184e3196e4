package dev.jackdaw.core.schema;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.document.Json;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Kubernetes' own types, as a CRD can hold them. They come from the bundle and never from a
 * cluster, so that a definition gives one CRD everywhere, and a cluster's upgrade changes none.
 * Each schema has its type's name as its {@code title}.
 */
public final class KubernetesTypes {
  public static final String PREFIX = "k8s.";
  public static final String QUANTITY = "quantity";
  public static final String INT_OR_STRING = "intOrString";
  public static final List<String> SCALARS = List.of(QUANTITY, INT_OR_STRING);

  public static final String QUANTITY_PATTERN =
      "^[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$";

  private static final String QUANTITY_COMPONENT = "io.k8s.apimachinery.pkg.api.resource.Quantity";

  /** CustomResourceDefinition's types are in another package. They contain themselves. */
  private static final List<String> PACKAGES =
      List.of("io.k8s.api.", "io.k8s.apimachinery.pkg.apis.");

  /**
   * Defaults are left to the object that takes the value: most of those published are only Go's
   * zero values. List types go with them, since a CRD needs a default for each optional key.
   */
  private static final List<String> KEPT_KEYWORDS = List.of("type", "format", "enum", "required");

  private static final Supplier<SortedMap<String, Schema>> BUNDLED =
      Suppliers.memoize(KubernetesTypes::readBundle);

  private KubernetesTypes() {}

  /** Each {@code k8s.GROUP.VERSION.Type}. */
  public static Set<String> names() {
    return Collections.unmodifiableSet(BUNDLED.get().keySet());
  }

  /** A new copy of the schema. */
  public static Optional<ObjectNode> find(String name) {
    return switch (name) {
      case QUANTITY -> Optional.of(intOrString(QUANTITY).put("pattern", QUANTITY_PATTERN));
      case INT_OR_STRING -> Optional.of(intOrString(INT_OR_STRING));
      default ->
          name.startsWith(PREFIX)
              ? Optional.ofNullable(BUNDLED.get().get(name)).map(KubernetesTypes::writtenOut)
              : Optional.empty();
    };
  }

  /** The name of the type that a schema of ours, or one that a server publishes, stands for. */
  public static Optional<String> nameOf(Schema schema) {
    return Optional.of(Json.text(schema.json().path("title")))
        .filter(title -> title.startsWith(PREFIX) || SCALARS.contains(title))
        .or(() -> nameOf(schema.component()));
  }

  /** Whether the bounds of a definition's field say only that its integer has 32 bits. */
  public static boolean hasOnlyItsFormatsRange(Schema field) {
    return field.format().equals("int32")
        && field.json().path("minimum").longValue(0) == Integer.MIN_VALUE
        && field.json().path("maximum").longValue(0) == Integer.MAX_VALUE;
  }

  private static Optional<String> nameOf(String component) {
    return PACKAGES.stream()
        .filter(component::startsWith)
        .map(prefix -> PREFIX + component.substring(prefix.length()))
        .findFirst();
  }

  private static ObjectNode intOrString(String title) {
    return Json.object().put("title", title).put(Schemas.INT_OR_STRING, true);
  }

  private static ObjectNode writtenOut(Schema type) {
    if (type.isIntOrString() || type.component().equals(QUANTITY_COMPONENT)) {
      return find(type.isIntOrString() ? INT_OR_STRING : QUANTITY).orElseThrow();
    }
    ObjectNode schema = Json.object();
    nameOf(type).ifPresent(name -> schema.put("title", name));
    for (String keyword : KEPT_KEYWORDS) {
      type.json().optional(keyword).ifPresent(value -> schema.set(keyword, value.deepCopy()));
    }
    if (type.format().equals("int32")) { // Not every API server checks this format in a CRD.
      schema.put("minimum", Integer.MIN_VALUE).put("maximum", Integer.MAX_VALUE);
    }
    for (String name : type.propertyNames()) {
      schema
          .withObjectProperty("properties")
          .set(name, writtenOut(type.property(name).orElseThrow()));
    }
    type.items().ifPresent(items -> schema.set("items", writtenOut(items)));
    type.additionalProperties()
        .ifPresent(values -> schema.set("additionalProperties", writtenOut(values)));
    boolean isFreeForm =
        type.type().equals("object")
            && Stream.of("properties", "additionalProperties").noneMatch(schema::has);
    return isFreeForm ? schema.put(Schemas.PRESERVE, true) : schema;
  }

  private static SortedMap<String, Schema> readBundle() {
    var types = new TreeMap<String, Schema>();
    for (JsonNode document : new BuiltInKinds().documents()) {
      JsonNode components = document.path("components").path("schemas");
      for (String component : components.propertyNames()) {
        nameOf(component)
            .ifPresent(name -> types.putIfAbsent(name, Schema.named(component, components)));
      }
    }
    return types;
  }
}
