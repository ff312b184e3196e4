package dev.jackdaw.core.definition;

import com.google.common.base.Suppliers;
import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.definition.Compilation.Accepted;
import dev.jackdaw.core.definition.Compilation.Rejected;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.simpleschema.Imports;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Compiles a definition in which some resources have {@code deferSchemaResolution}.
 *
 * <p>A first run treats all of them as {@code dyn}. That run alone decides whether the definition
 * is accepted, and what its CRD is, so that installing or removing a kind changes neither. Later
 * runs add the schemas that are known, and an error that a schema brings fails only its resource.
 */
final class DeferredSchemas {
  static final String FIELD = "deferSchemaResolution";

  /** Each of these resources can cost two more runs of the compiler. */
  static final int MAX_RESOURCES = 100;

  private final Catalog catalog;
  private final Compiler compiler;
  private final JsonNode rgd;
  private final Imports imports;
  private final DefinitionSpec definition;

  /** The resources that are compiled without a schema, by their paths. */
  private final Map<FieldPath, Unresolved> unresolved = new HashMap<>();

  DeferredSchemas(Compiler compiler, JsonNode rgd, Imports imports, DefinitionSpec definition) {
    this.catalog = new Snapshot(compiler.catalog());
    this.compiler = new Compiler(catalog, compiler.options());
    this.rgd = rgd;
    this.imports = imports;
    this.definition = definition;
  }

  Compilation compile() {
    var installed = new ArrayList<Resource>();
    for (Resource resource : definition.deferred().stream().limit(MAX_RESOURCES).toList()) {
      ApiKind kind = ApiKind.of(resource.manifest());
      Optional<KindSchema> found = catalog.find(kind);
      found.ifPresent(_ -> installed.add(resource));
      unresolved.put(
          resource.path(),
          found.isPresent()
              ? new Unresolved.Mismatch(found.get().type(), List.of())
              : absent(kind, resource));
    }
    Compilation untyped = compileWith(List.of());
    if (installed.isEmpty()) {
      return untyped;
    }
    return switch (untyped) {
      case Rejected rejected -> withTypeErrors(rejected, compileWith(installed));
      case Accepted accepted -> {
        Accepted typed = resolve(installed).orElseGet(() -> (Accepted) compileWith(List.of()));
        yield new Accepted(typed.graph(), accepted.crd(), typed.differences());
      }
    };
  }

  /**
   * Gives each of these resources its schema, or else the errors that the schema brings. Returns
   * the compilation if all of them fit.
   */
  private Optional<Accepted> resolve(List<Resource> resources) {
    switch (compileWith(resources)) {
      case Accepted accepted -> {
        resources.forEach(resource -> unresolved.remove(resource.path()));
        return Optional.of(accepted);
      }
      case Rejected rejected when resources.size() == 1 ->
          unresolved.computeIfPresent(
              resources.getFirst().path(),
              (_, before) -> new Unresolved.Mismatch(before.type(), rejected.errors()));
      case Rejected _ -> {
        var _ = resolve(resources.subList(0, resources.size() / 2));
        var _ = resolve(resources.subList(resources.size() / 2, resources.size()));
      }
    }
    return Optional.empty();
  }

  /** Compiles with the schemas of these resources, and of those that are resolved already. */
  private Compilation compileWith(List<Resource> resources) {
    var rest = new HashMap<>(unresolved);
    resources.forEach(resource -> rest.remove(resource.path()));
    return compiler.run(rgd, imports, rest);
  }

  /** So that one run still reports every mistake. */
  private static Rejected withTypeErrors(Rejected untyped, Compilation typed) {
    List<Diagnostic> first = typed instanceof Rejected rejected ? rejected.errors() : List.of();
    Set<FieldPath> reported =
        first.stream().map(error -> error.at().path()).collect(Collectors.toSet());
    Stream<Diagnostic> others =
        untyped.errors().stream().filter(error -> !reported.contains(error.at().path()));
    return new Rejected(
        Stream.concat(first.stream(), others).toList(), untyped.crd(), typed.differences());
  }

  private Unresolved absent(ApiKind kind, Resource resource) {
    boolean namespaced =
        definition.isNamespaced() || resource.manifest().path("metadata").has("namespace");
    List<ApiKind> known = catalog.kinds();
    return new Unresolved.Absent(
        new ResourceType(kind, Plural.of(kind.kind()), namespaced),
        known.stream().anyMatch(other -> other.groupKind().equals(kind.groupKind())),
        KindSuggestion.of(kind, known).map(KindSuggestion::text));
  }

  /** Asks each question once, so that every run sees the same kinds. */
  private static final class Snapshot implements Catalog {
    private final Catalog source;
    private final Map<ApiKind, Optional<KindSchema>> found = new HashMap<>();
    private final Supplier<List<ApiKind>> kinds;

    Snapshot(Catalog source) {
      this.source = source;
      kinds = Suppliers.memoize(source::kinds);
    }

    @Override
    public Optional<KindSchema> find(ApiKind kind) {
      return found.computeIfAbsent(kind, source::find);
    }

    @Override
    public List<ApiKind> kinds() {
      return kinds.get();
    }

    @Override
    public Optional<String> howToAdd() {
      return source.howToAdd();
    }
  }
}
