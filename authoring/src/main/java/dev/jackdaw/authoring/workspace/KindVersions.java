package dev.jackdaw.authoring.workspace;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.crd.CrdVersions;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.Defaults;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The versions of a generated kind, and what an API server makes of an instance of each. */
public final class KindVersions {
  private final CrdVersions crd;
  private final List<KindSchema> kinds;
  private final Supplier<Converter> converter;

  /** Takes a compiled CRD or a stored one. */
  public KindVersions(JsonNode crd) {
    this(crd, Crds.kindsServedOrNot(crd));
  }

  /** A kind that no definition makes has one version, and an empty CRD. */
  KindVersions(JsonNode crd, List<KindSchema> kinds) {
    this.crd = new CrdVersions(crd);
    this.kinds = kinds;
    converter = Suppliers.memoize(() -> Converter.of(crd));
  }

  public CrdVersions crd() {
    return crd;
  }

  /** Empty if the kind has one version. */
  public Optional<Converter> converterIfSeveral() {
    return kinds.size() > 1 ? Optional.of(converter.get()) : Optional.empty();
  }

  public KindSchema hub() {
    return kinds.getFirst();
  }

  /** The hub comes first. */
  public List<KindSchema> served() {
    return kinds.stream().filter(this::isServed).toList();
  }

  public Optional<KindSchema> served(ApiKind kind) {
    return find(kind).filter(this::isServed);
  }

  private boolean isServed(KindSchema kind) {
    return kinds.size() == 1 || crd.isServed(kind.type().kind().version());
  }

  /** Also finds a version that is no longer served. */
  public Optional<KindSchema> find(ApiKind kind) {
    return kinds.stream().filter(one -> one.type().kind().equals(kind)).findFirst();
  }

  public boolean knows(String version) {
    return version.equals(crd.hub()) || crd.declared().contains(version);
  }

  /** A copy with the defaults of the instance's own version. */
  public ObjectNode defaulted(ObjectNode instance) {
    ObjectNode copy = instance.deepCopy();
    find(ApiKind.of(instance)).ifPresent(kind -> Defaults.apply(copy, kind.schema()));
    return copy;
  }

  /**
   * The instance at another version, with the defaults of the version that it had, since an API
   * server applies those first. If either version is unknown, it is returned as it is.
   */
  public ObjectNode convert(ObjectNode instance, String version) {
    return converts(instance, version)
        ? converter.get().convert(defaulted(instance), version)
        : instance;
  }

  /** Converts only the fields that are there, and keeps nothing aside for the way back. */
  public ObjectNode convertFields(ObjectNode fields, String version) {
    return converts(fields, version)
        ? withoutData(converter.get().convert(fields, version))
        : fields;
  }

  /** The values of the spec and the status that the fields of another version do not give back. */
  public List<FieldChange> notCarried(ObjectNode instance, String version) {
    ObjectNode back =
        convertFields(convertFields(instance, version), ApiKind.of(instance).version());
    var lost = new ArrayList<FieldChange>();
    for (String section : List.of("spec", "status")) {
      compare(FieldPath.of(section), instance.path(section), back.path(section), lost);
    }
    return lost;
  }

  /** Whether the version's author has said that the hub has no place for this field. */
  public boolean drops(String version, FieldPath field) {
    String path = field.toString().replaceAll("\\[\\d+]", "[*]");
    return crd.conversion(version).stream()
        .flatMap(conversion -> Json.texts(conversion.path("dropped")).stream())
        .anyMatch(
            one -> path.equals(one) || path.startsWith(one + ".") || path.startsWith(one + "["));
  }

  private boolean converts(JsonNode instance, String version) {
    String from = ApiKind.of(instance).version();
    return !from.equals(version) && knows(from) && knows(version);
  }

  private static void compare(
      FieldPath at, JsonNode sent, JsonNode returned, List<FieldChange> lost) {
    if (sent.isObject()) {
      sent.forEachEntry((key, value) -> compare(at.key(key), value, returned.path(key), lost));
    } else if (sent.isArray() && returned.isArray() && sent.size() == returned.size()) {
      for (int i = 0; i < sent.size(); i++) {
        compare(at.index(i), sent.path(i), returned.path(i), lost);
      }
    } else if (!sent.isMissingNode() && !sent.isNull() && !Json.same(sent, returned)) {
      lost.add(new FieldChange(at, sent, returned));
    }
  }

  private static ObjectNode withoutData(ObjectNode instance) {
    if (!Metadata.of(instance).annotations().has(Converter.DATA)) {
      return instance;
    }
    ObjectNode copy = instance.deepCopy().without(CrdVersions.KEPT);
    ObjectNode annotations = copy.withObject("/metadata/annotations").without(Converter.DATA);
    if (annotations.isEmpty()) {
      copy.withObjectProperty("metadata").remove("annotations");
    }
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KindVersions versions && crd.equals(versions.crd);
  }

  @Override
  public int hashCode() {
    return crd.hashCode();
  }
}
