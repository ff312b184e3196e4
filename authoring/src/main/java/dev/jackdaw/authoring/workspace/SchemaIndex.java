package dev.jackdaw.authoring.workspace;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simpleschema.Imports;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds the definitions and CRDs that bear on some documents, so that those can be checked without
 * compiling a whole repository. It errs towards too many: kinds are matched by name alone.
 */
public final class SchemaIndex {
  /** Crossplane's documents refer to each other in many ways, and so come all together. */
  private static final String CROSSPLANE = "crossplane";

  /**
   * A document that defines or composes a kind.
   *
   * @param kinds those that it makes
   * @param keys what it can be asked for by
   * @param needs the keys of what it uses, and of what it would clash with
   */
  public record Entry(Document document, List<ApiKind> kinds, Set<String> keys, Set<String> needs) {
    public static Optional<Entry> of(Document document) {
      if (!Inputs.isSchema(document)) {
        return Optional.empty();
      }
      JsonNode root = document.root();
      var keys = new HashSet<String>();
      List<ResourceType> types;
      if (Definitions.isDefinition(document)) {
        types = Compiler.typeDeclaredBy(root).stream().toList();
        keys.add(nameKey(Metadata.of(root).name()));
        types.forEach(type -> keys.add("crd " + type.resource()));
      } else {
        JsonNode spec = root.path("spec");
        types =
            spec.path("versions")
                .valueStream()
                .filter(version -> version.path("served").booleanValue(false))
                .map(version -> Crds.type(spec, version))
                .toList();
      }
      types.forEach(type -> keys.add(kindKey(type.kind().kind())));
      if (Composites.isCrossplanes(document)) {
        keys.add(CROSSPLANE);
      }
      var needs = new HashSet<>(keys);
      if (!Kinds.isCrd(document)) {
        needs.addAll(needsOf(root));
      }
      return Optional.of(
          new Entry(document, types.stream().map(ResourceType::kind).toList(), keys, needs));
    }
  }

  private final List<Entry> entries;
  private final ListMultimap<String, Entry> byKey = ArrayListMultimap.create();

  public SchemaIndex(List<Entry> entries) {
    this.entries = List.copyOf(entries);
    entries.forEach(entry -> entry.keys().forEach(key -> byKey.put(key, entry)));
  }

  /**
   * What the documents use or clash with, directly or not, in the order of the entries. Of the
   * copies that several folders have of one definition, only those nearest to the first count.
   */
  public List<Document> bearingOn(List<Document> documents) {
    var wanted = new ArrayDeque<String>();
    for (Document document : documents) {
      wanted.addAll(Entry.of(document).map(Entry::needs).orElseGet(() -> needsOf(document.root())));
    }
    var asked = new HashSet<String>();
    var found = new HashSet<Document>();
    while (!wanted.isEmpty()) {
      String key = wanted.remove();
      if (asked.add(key)) {
        withoutDistantCopies(byKey.get(key), documents.getFirst())
            .filter(entry -> found.add(entry.document()))
            .forEach(entry -> wanted.addAll(entry.needs()));
      }
    }
    return entries.stream().map(Entry::document).filter(found::contains).toList();
  }

  /** Copies would be one object in a cluster, so they are meant for different clusters. */
  private static Stream<Entry> withoutDistantCopies(List<Entry> entries, Document user) {
    return entries.stream().collect(groupingBy(SchemaIndex::identityOf)).values().stream()
        .flatMap(
            copies -> {
              Document nearest =
                  copies.stream().map(Entry::document).min(nearestTo(user)).orElseThrow();
              return copies.stream()
                  .filter(copy -> Kinds.isCrd(nearest) || isBeside(nearest, copy.document()));
            });
  }

  private static List<?> identityOf(Entry entry) {
    JsonNode root = entry.document().root();
    return List.of(
        ApiKind.of(root).groupKind(),
        Metadata.of(root).name(),
        entry.kinds().stream().map(ApiKind::groupKind).distinct().toList());
  }

  private static Comparator<Document> nearestTo(Document user) {
    Path from = Path.of(user.file());
    return Comparator.comparingInt(one -> from.relativize(Path.of(one.file())).getNameCount());
  }

  private static boolean isBeside(Document one, Document other) {
    return Objects.equals(Path.of(one.file()).getParent(), Path.of(other.file()).getParent());
  }

  /** The kinds that definitions make. */
  public List<ApiKind> definedKinds() {
    return ofDefinitions().flatMap(entry -> entry.kinds().stream()).toList();
  }

  public List<Document> definitions() {
    return ofDefinitions().map(Entry::document).toList();
  }

  /** Of several that make one kind, as in a folder for each cluster, the nearest to the user. */
  public Optional<Document> definitionOf(GroupKind kind, Document user) {
    return byKey.get(kindKey(kind.kind())).stream()
        .filter(entry -> Definitions.isDefinition(entry.document()))
        .filter(entry -> entry.kinds().getFirst().groupKind().equals(kind))
        .map(Entry::document)
        .min(nearestTo(user));
  }

  /** The kinds that one definition can use: these, and those that it installs itself. */
  public static Catalog seenBy(JsonNode definition, Catalog kinds) {
    var seen = new Kinds(kinds);
    seen.addInstalledBy(definition);
    return seen;
  }

  /**
   * The served kinds, under a list that has the entries' too, so that a hint can name any.
   *
   * @param loaded documents whose kinds a workspace will list itself
   */
  public Catalog listedWith(Catalog served, Set<Document> loaded) {
    return new Kinds(
        served,
        entries.stream()
            .filter(entry -> !loaded.contains(entry.document()))
            .flatMap(entry -> entry.kinds().stream())
            .toList());
  }

  private Stream<Entry> ofDefinitions() {
    return entries.stream().filter(entry -> Definitions.isDefinition(entry.document()));
  }

  private static Set<String> needsOf(JsonNode root) {
    var needs = new HashSet<String>();
    addKindsIn(root, needs);
    var _ =
        Imports.of(
            root,
            name -> {
              needs.add(nameKey(name));
              return Optional.empty();
            });
    return needs;
  }

  private static void addKindsIn(JsonNode value, Set<String> keys) {
    value.path("kind").stringValueOpt().ifPresent(kind -> keys.add(kindKey(kind)));
    value.forEach(child -> addKindsIn(child, keys));
  }

  private static String kindKey(String kind) {
    return "kind " + kind.toLowerCase(Locale.ROOT);
  }

  private static String nameKey(String definition) {
    return "name " + definition;
  }
}
