package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A field that names another object, by Kubernetes' conventions for such fields.
 *
 * @param holder the map that the name is in
 * @param kind as it is stated, or as the field's name hints: {@code claim} for {@code claimName}
 */
record NameReference(
    Resource from, TermLocation holder, TermLocation name, String kind, boolean isKindExact) {
  private static final Pattern SUFFIX = Pattern.compile("(Key)?Refs?$|Name$");
  private static final Map<String, String> IMPLIED =
      Map.of(
          "backendRefs", "Service",
          "endpointPickerRef", "Service",
          "extensionRef", "Service",
          "parentRefs", "Gateway",
          "imagePullSecrets", "Secret",
          "service", "Service",
          "configMap", "ConfigMap",
          "secret", "Secret");
  private static final Set<String> FREE_TEXT =
      Set.of(
          "labels",
          "annotations",
          "matchLabels",
          "selector",
          "data",
          "stringData",
          "tags",
          "values");

  static List<NameReference> in(Resource resource) {
    var references = new ArrayList<NameReference>();
    for (TermLocation holder : resource.manifest().all().toList()) {
      if (holder.term() instanceof Term.Fields && Collections.disjoint(holder.keys(), FREE_TEXT)) {
        holder.children().forEach(field -> of(resource, holder, field).ifPresent(references::add));
      }
    }
    return references;
  }

  private static Optional<NameReference> of(
      Resource from, TermLocation holder, TermLocation field) {
    List<String> keys = field.keys();
    String key = keys.getFirst();
    if (key.equals("namespace") && holder.path().equals(from.at("metadata").path())) {
      return Optional.of(new NameReference(from, holder, field, "Namespace", true));
    }
    if (!key.equals("name")) {
      return hinted(from, holder, field, key.endsWith("Name") ? key : "");
    }
    // ACK writes `roleRef: {from: {name}}`.
    String parent = keys.get(keys.get(1).equals("from") ? 2 : 1);
    String kind = holder.key("kind").textOr(IMPLIED.getOrDefault(parent, ""));
    return kind.isEmpty()
        ? hinted(from, holder, field, parent)
        : Optional.of(new NameReference(from, holder, field, kind, true));
  }

  private static Optional<NameReference> hinted(
      Resource from, TermLocation holder, TermLocation field, String key) {
    String stem = SUFFIX.matcher(key).replaceFirst("");
    return stem.equals(key) || stem.isEmpty()
        ? Optional.empty()
        : Optional.of(new NameReference(from, holder, field, stem, false));
  }

  /** The key of the map that holds the name, such as {@code scaleTargetRef}. */
  String place() {
    return holder.keys().getFirst();
  }

  boolean isOfKindOf(Resource target) {
    if (!isKindExact) {
      return target.kind().toLowerCase(Locale.ROOT).endsWith(kind.toLowerCase(Locale.ROOT));
    }
    TermLocation group = holder.key("group");
    return target.kind().equals(kind) && (!group.isPresent() || group.mayBe(target.group()));
  }
}
