package dev.jackdaw.controller.definition;

import dev.jackdaw.core.conversion.Converter;
import dev.jackdaw.core.crd.StoredCrd;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Nesting;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.revision.Account;
import dev.jackdaw.core.revision.ActiveRevision;
import dev.jackdaw.core.revision.Revision;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.GroupKind;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.kube.rest.ApiException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One definition's compiled specs, each kept until a schema that it uses changes. */
final class CompilationCache {
  /** A revision holds the spec three levels down, and has to be readable too. */
  private static final int DEEPEST_SPEC = Nesting.LIMIT - 3;

  private static final String TOO_DEEP =
      "maps and lists are nested past the limit of %s levels".formatted(DEEPEST_SPEC);

  private final String name;
  private final Compiler compiler;
  private final ClusterCatalog catalog;
  private final Dependents<GroupKind> kindUsers;
  private final DefinitionMetrics metrics;
  private final Map<Source, Entry> bySpec = new HashMap<>();
  private final Set<Source> recentlyUsed = new HashSet<>();
  private long newestActivated;
  private Optional<Converter> converter = Optional.empty();

  private record Source(JsonNode spec, Imports imports) {}

  /** With {@code isProvisional}, a deferred kind was looked up while its group was changing. */
  private record Entry(
      Map<GroupKind, String> stamps, boolean isProvisional, Compilation compilation) {
    boolean lacksSchema() {
      return compilation instanceof Compilation.Rejected rejected
          && rejected.errors().stream().anyMatch(error -> error.code() == Code.SCHEMA_NOT_FOUND);
    }
  }

  CompilationCache(
      String name,
      Compiler compiler,
      ClusterCatalog catalog,
      Dependents<GroupKind> kindUsers,
      DefinitionMetrics metrics) {
    this.name = name;
    this.compiler = compiler;
    this.catalog = catalog;
    this.kindUsers = kindUsers;
    this.metrics = metrics;
  }

  Compilation of(JsonNode spec, Imports imports) {
    ObjectNode definition =
        Json.object().put("apiVersion", "kro.run/v1alpha1").put("kind", "ResourceGraphDefinition");
    definition.set("spec", spec).putObject("metadata").put("name", name);
    // Register each kind, then read its stamp, then compile, so that no CRD change is missed.
    var stamps = new HashMap<GroupKind, String>();
    for (ApiKind kind : Compiler.kindsUsedBy(definition)) {
      kindUsers.add(name, kind.groupKind());
      stamps.put(kind.groupKind(), catalog.stamp(kind.groupKind()));
    }
    var source = new Source(spec, imports);
    recentlyUsed.add(source);
    Entry entry = bySpec.get(source);
    if (entry == null || !entry.stamps().equals(stamps)) {
      boolean isProvisional =
          Compiler.kindsDeferredBy(definition).stream()
              .anyMatch(kind -> catalog.mayBeStale(kind.groupKind()));
      entry = new Entry(stamps, isProvisional, compile(definition, imports));
      bySpec.put(source, entry);
    }
    return entry.compilation();
  }

  private Compilation compile(ObjectNode definition, Imports imports) {
    long startedAt = System.nanoTime();
    Compilation compilation;
    try {
      compilation =
          Nesting.exceeds(definition.path("spec"), DEEPEST_SPEC)
              ? rejected(Code.LIMIT_EXCEEDED, new Place.Key(FieldPath.of("spec")), TOO_DEEP)
              : compiler.compile(definition, imports);
    } catch (ApiException e) {
      if (e.isOutage()) {
        throw e;
      }
      // An aggregated API that is down must fail only the specs that use it, and not older ones.
      String message = "cannot read a schema: " + e.getMessage();
      compilation = rejected(Code.SCHEMA_NOT_FOUND, new Place.Value(FieldPath.ROOT), message);
    }
    metrics.compiled(name, compilation, startedAt);
    return compilation;
  }

  private static Compilation rejected(Code code, Place at, String message) {
    var fault = new Diagnostic(code, at, message);
    return new Compilation.Rejected(List.of(fault), Optional.empty(), List.of());
  }

  /** A kind that the server says it lacks is reported at its resource, and not at the root. */
  static boolean failedToReadSchema(Compilation compilation) {
    return compilation instanceof Compilation.Rejected rejected
        && rejected.errors().stream()
            .anyMatch(error -> error.code() == Code.SCHEMA_NOT_FOUND && error.at().path().isRoot());
  }

  ActiveRevision activate(Revision revision, Compilation.Accepted compiled) {
    // Another replica may have written the revision, and its CRD before it. The two come by
    // different watches, and the revision must not run on instances that lack its fields.
    if (newestActivated > 0 && revision.number() > newestActivated) {
      catalog.catchUp(compiled.graph().instanceType());
    }
    newestActivated = Math.max(newestActivated, revision.number());
    return new ActiveRevision(
        revision.number(),
        SpecHash.of(revision.spec()),
        compiled.graph(),
        compiled.crd().at("/spec/versions/0/schema/openAPIV3Schema"),
        kindsIn(compiled.graph(), catalog::isGenerated),
        kindsIn(compiled.graph(), catalog::isOwner),
        Account.namedIn(revision.spec()),
        Optional.empty(),
        Optional.empty());
  }

  /** Empty if the CRD has one version. */
  Optional<Converter> converterOf(StoredCrd crd) {
    converter =
        crd.versions().declared().isEmpty()
            ? Optional.empty()
            : converter
                .filter(known -> known.isOf(crd.object()))
                .or(() -> Optional.of(Converter.of(crd.object())));
    return converter;
  }

  private static Set<GroupKind> kindsIn(Graph graph, Predicate<GroupKind> test) {
    return graph.nodes().stream()
        .map(node -> node.type().kind().groupKind())
        .filter(test)
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * Drops what this reconcile did not use, and says whether a spec lacked a kind or is provisional.
   * That is worth trying again unprompted, since an aggregated API arrives with no CRD to announce
   * it.
   */
  boolean endReconcile() {
    bySpec.keySet().retainAll(recentlyUsed);
    recentlyUsed.clear();
    return bySpec.values().removeIf(entry -> entry.lacksSchema() || entry.isProvisional());
  }
}
