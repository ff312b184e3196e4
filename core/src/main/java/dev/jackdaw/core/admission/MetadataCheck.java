package dev.jackdaw.core.admission;

import static dev.jackdaw.core.schema.DnsNames.isQualifiedName;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The rules for names, labels and annotations, which no schema states. */
record MetadataCheck(ErrorCollector report) {
  private static final FieldPath METADATA = FieldPath.of("metadata");
  private static final int MAX_ANNOTATIONS_KIB = 256;
  private static final String QUALIFIED_NAME =
      "an optional `example.com/` prefix, then " + StringFormat.LABEL_VALUE.description();

  void checkObject(JsonNode metadata, boolean namespaced) {
    if (!metadata.isObject() && !metadata.isMissingNode()) {
      return; // Its type is the mistake.
    }
    if (isUnset(metadata.path("name")) && isUnset(metadata.path("generateName"))) {
      report.value(Code.MISSING_FIELD, METADATA.key("name"), "is required");
    }
    check(Json.text(metadata.path("name")), StringFormat.DNS_SUBDOMAIN, METADATA.key("name"));
    String prefix = Json.text(metadata.path("generateName")).replaceFirst("-$", "-a");
    check(prefix, StringFormat.DNS_SUBDOMAIN, METADATA.key("generateName"));
    if (namespaced) {
      String namespace = Json.text(metadata.path("namespace"));
      check(namespace, StringFormat.DNS_LABEL, METADATA.key("namespace"));
    }
    JsonNode finalizers = metadata.path("finalizers");
    for (int i = 0; i < finalizers.size(); i++) {
      if (finalizers.path(i).isString() && !isQualifiedName(finalizers.path(i).stringValue())) {
        report.invalid(METADATA.key("finalizers").index(i), "must be " + QUALIFIED_NAME);
      }
    }
    checkLabelsAndAnnotations(metadata);
  }

  void checkLabelsAndAnnotations(JsonNode metadata) {
    FieldPath labels = METADATA.key("labels");
    for (var label : metadata.path("labels").properties()) {
      checkKey(label.getKey(), isQualifiedName(label.getKey()), labels);
      check(Json.text(label.getValue()), StringFormat.LABEL_VALUE, labels.key(label.getKey()));
    }
    FieldPath annotations = METADATA.key("annotations");
    long bytes = 0;
    for (var annotation : metadata.path("annotations").properties()) {
      String key = annotation.getKey();
      checkKey(key, isQualifiedName(key.toLowerCase(Locale.ROOT)), annotations);
      bytes += (key + Json.text(annotation.getValue())).getBytes(UTF_8).length;
    }
    if (bytes > MAX_ANNOTATIONS_KIB * 1024) {
      report.invalid(annotations, "must hold at most %d KiB".formatted(MAX_ANNOTATIONS_KIB));
    }
  }

  private static boolean isUnset(JsonNode name) {
    return name.isMissingNode() || (name.isString() && name.stringValue().isEmpty());
  }

  private void check(String text, StringFormat format, FieldPath path) {
    if (!text.isEmpty() && !format.accepts(text)) {
      report.invalid(path, "must be " + format.description());
    }
  }

  private void checkKey(String key, boolean valid, FieldPath map) {
    if (!valid) {
      String predicate = "cannot have the key `%s`".formatted(key);
      report.key(
          Code.INVALID_VALUE, map, key, predicate, Optional.of("a key is " + QUALIFIED_NAME));
    }
  }
}
