package dev.jackdaw.core.definition;

import com.google.common.collect.Sets;
import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.crd.CrdComparison;
import dev.jackdaw.core.crd.InstanceCrd;
import dev.jackdaw.core.definition.ReferencesCheck.Linked;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Unresolved;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.core.schema.Schemas;
import dev.jackdaw.core.simpleschema.Imports;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Compiles ResourceGraphDefinitions. Every pass runs whatever the earlier ones found, on what they
 * left sound, so one run reports each independent mistake. As thread-safe as its catalog.
 */
public record Compiler(Catalog catalog, Options options) {
  /**
   * What a controller's flags decide.
   *
   * @param kroAllowsOmit the feature gate {@code CELOmitFunction}, which decides only whether
   *     {@code omit()} is portable
   * @param maxDimensions the most entries that one {@code forEach} may have
   * @param crdComparison what the feature gate {@code ConservativeCRDComparison} decides
   * @param kroAllowsDeletionPolicy the feature gate {@code DeletionPolicy}, which decides only
   *     whether its annotation is portable
   */
  public record Options(
      boolean kroAllowsOmit,
      int maxDimensions,
      CrdComparison crdComparison,
      boolean kroAllowsDeletionPolicy) {
    public static final Options DEFAULTS = new Options(false, 10);

    public Options(boolean kroAllowsOmit, int maxDimensions, CrdComparison crdComparison) {
      this(kroAllowsOmit, maxDimensions, crdComparison, false);
    }

    public Options(boolean kroAllowsOmit, int maxDimensions) {
      this(kroAllowsOmit, maxDimensions, CrdComparison.STANDARD);
    }
  }

  /** Reads only the spec, name and annotations. The catalog's exceptions pass through. */
  public Compilation compile(JsonNode rgd) {
    return compile(rgd, Imports.of(rgd, catalog::schemaOfDefinition));
  }

  /** With these other definitions' specs as types, whatever the catalog has. */
  public Compilation compile(JsonNode rgd, Imports imports) {
    boolean defers =
        DefinitionSpec.RESOURCES.in(rgd).valueStream().anyMatch(r -> r.has(DeferredSchemas.FIELD));
    return defers
        ? new DeferredSchemas(this, rgd, imports, readQuietly(rgd)).compile()
        : run(rgd, imports, Map.of());
  }

  /** Runs every pass once. The resources at the {@code unresolved} paths get no schema. */
  Compilation run(JsonNode rgd, Imports imports, Map<FieldPath, Unresolved> unresolved) {
    var findings = new Findings();
    var compileBudget = new CompileBudget(findings);
    if (!compileBudget.admitsSpec(rgd.path("spec"))) {
      return new Compilation.Rejected(findings.errors(), Optional.empty(), List.of());
    }
    JsonNode spec = Admission.admit(rgd, findings);
    DefinitionSpec definition = DefinitionSpec.of(spec);
    AccountFields.check(spec, definition.isNamespaced(), findings);
    RolloutPolicy.check(spec, findings);
    for (Addition addition : Addition.in(rgd)) {
      findings.kroRefusesWithout(
          addition.feature(),
          new Place.Key(addition.path()),
          "kro has no `%s`".formatted(addition.field()));
    }
    UnclosedExpressions.check(definition, findings);
    Names names = Names.check(rgd, definition, options.maxDimensions(), findings);
    InstanceSchema instance = InstanceSchema.of(definition, imports, findings);

    ArrayNode rules = Validations.check(definition, instance, compileBudget, findings);
    var manifests =
        new ManifestsCheck(catalog, unresolved.keySet(), instance.namespaced(), findings);
    manifests.checkDeferred(definition);
    List<ParsedResource> resources =
        definition.resources().stream()
            .map(resource -> ParsedResource.of(resource, manifests.check(resource), findings))
            .toList();

    for (DefinitionSpec.Resource resource : definition.resources()) {
      new DeletionAnnotationCheck(resource, findings)
          .notePortability(options.kroAllowsDeletionPolicy());
    }

    var omits = new OmitCheck(options.kroAllowsOmit(), instance.namespaced(), findings);
    var references = new ReferencesCheck(names, omits, compileBudget, findings);
    List<Linked> linked = resources.stream().map(references::link).toList();
    List<TopologicalOrder.Step> order = TopologicalOrder.of(linked, findings);

    var types = new TypeCheck(Optional.of(instance), resources, unresolved, names, findings);
    List<Node> nodes = order.stream().map(types::check).flatMap(Optional::stream).toList();

    JsonNode declaredStatus = definition.schema().path("status");
    var status =
        new StatusFieldsCheck(references, types.scope(), compileBudget, findings)
            .infer(declaredStatus);
    List<Expression> conditions =
        StatusConditions.check(declaredStatus, references, types.scope(), findings);

    references.unchecked().forEach(types::checkFields);
    var previous = new PreviousVersions(definition, imports, compileBudget, findings);
    if (findings.hasErrors()) {
      ObjectNode open = ((ObjectNode) status.schema().deepCopy()).put(Schemas.PRESERVE, true);
      Optional<ResourceType> sound =
          instance.sound() ? definition.instanceType() : Optional.empty();
      Optional<ObjectNode> crd =
          sound
              .map(type -> InstanceCrd.of(type, definition.schema(), instance.spec(), open, rules))
              .map(hubOnly -> previous.addTo(hubOnly, /* isHubSound= */ false));
      return new Compilation.Rejected(findings.errors(), crd, findings.differences());
    }
    ResourceType type = definition.instanceType().orElseThrow();
    ObjectNode crd =
        previous.addTo(
            InstanceCrd.of(type, definition.schema(), instance.spec(), status.schema(), rules),
            /* isHubSound= */ true);
    return findings.hasErrors()
        ? new Compilation.Rejected(findings.errors(), Optional.of(crd), findings.differences())
        : new Compilation.Accepted(
            new Graph(type, nodes, status.template(), conditions), crd, findings.differences());
  }

  /** The kinds that compiling may ask a catalog for, in the order written. Takes any input. */
  public static Set<ApiKind> kindsUsedBy(JsonNode rgd) {
    return kindsOf(readQuietly(rgd).resources().stream());
  }

  /** The kinds that the definition can do without. Takes any input. */
  public static Set<ApiKind> kindsDeferredBy(JsonNode rgd) {
    DefinitionSpec definition = readQuietly(rgd);
    return Sets.difference(
        kindsOf(definition.deferred().stream()),
        kindsOf(definition.resources().stream().filter(resource -> !resource.defersSchema())));
  }

  /** The kinds whose CRD is one of the spec's own templates. Takes any input. */
  public static List<KindSchema> kindsInstalledBy(JsonNode spec) {
    return spec.path("resources")
        .valueStream()
        .map(resource -> resource.path("template"))
        .filter(template -> ApiKind.of(template).equals(Crds.KIND))
        .flatMap(crd -> Crds.kinds(crd).stream())
        .toList();
  }

  static Set<ApiKind> kindsOf(Stream<DefinitionSpec.Resource> resources) {
    return resources
        .filter(resource -> !resource.form().isValue())
        .map(resource -> ApiKind.of(resource.manifest()))
        .filter(kind -> !kind.version().isEmpty() && !kind.kind().isEmpty())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The kind of the definition's instances, if that much of it is sound. Takes any input. */
  public static Optional<ResourceType> typeDeclaredBy(JsonNode rgd) {
    return readQuietly(rgd).instanceType();
  }

  private static DefinitionSpec readQuietly(JsonNode rgd) {
    return DefinitionSpec.of(Admission.admit(rgd, new Findings()));
  }
}
