package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.StaticType;
import dev.jackdaw.core.crd.InstanceCrd;
import dev.jackdaw.core.crd.InstanceRules;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.schema.Schemas;
import dev.jackdaw.core.simpleschema.Imports;
import dev.jackdaw.core.simpleschema.SimpleSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The variables that an expression has at some place of a definition or a Graph. It runs only as
 * much of the compiler as their types need, so it takes any input and is quick.
 */
public record Scopes(Outline outline, Catalog catalog) {
  /** For a {@code ${ }} in the string at this path. Empty where none belongs. */
  public Optional<Scope> ofExpressionAt(FieldPath path) {
    Optional<Resource> reader = outline.resourceAt(path);
    if (reader.isPresent() || path.startsWith(StatusFieldsCheck.PATH)) {
      return Optional.of(ofGraph(reader, path));
    }
    FieldPath version = versionAt(path);
    if (!path.startsWith(version.key("conversion"))) {
      return Optional.empty();
    }
    ObjectNode instance =
        InstanceCrd.objectSchema(
            Schemas.objectOfStrings("name", "namespace"), specOf(versionReadAt(path)));
    instance.withObjectProperty("properties").retain("metadata", "spec");
    return Optional.of(
        Scope.empty().withInstance(Graph.INSTANCE, StaticType.of(Schema.of(instance))));
  }

  /** Empty unless the path is that of a validation rule, which has no {@code ${ }}. */
  public Optional<Scope> ofRuleAt(FieldPath path) {
    FieldPath version = versionAt(path);
    if (!path.equals(path.parent().key("rule"))
        || !path.startsWith(version.key(Validations.FIELD))) {
      return Optional.empty();
    }
    StaticType self = StaticType.of(InstanceRules.selfOf(specOf(version)));
    return Optional.of(Scope.empty().with("self", self).with("oldSelf", self));
  }

  /** Where the API version that has this path in it is declared. */
  public static FieldPath versionAt(FieldPath path) {
    int length = PreviousVersions.PATH.steps().size() + 1;
    return path.startsWith(PreviousVersions.PATH) && path.steps().size() >= length
        ? new FieldPath(path.steps().subList(0, length))
        : DefinitionSpec.SCHEMA;
  }

  /** The same for the version of the instance that an expression there reads. */
  static FieldPath versionReadAt(FieldPath path) {
    FieldPath version = versionAt(path);
    return path.startsWith(version.key("conversion").key("fromHub"))
        ? DefinitionSpec.SCHEMA
        : version;
  }

  private JsonNode specOf(FieldPath version) {
    return SimpleSchema.toOpenApi(version.in(outline.root), version, imports(), new Findings());
  }

  private Imports imports() {
    return Imports.of(outline.root, catalog::schemaOfDefinition);
  }

  private Scope ofGraph(Optional<Resource> reader, FieldPath path) {
    var findings = new Findings();
    Optional<InstanceSchema> instance =
        outline.isGraph
            ? Optional.empty()
            : Optional.of(InstanceSchema.of(outline.spec, imports(), findings));
    List<ParsedResource> parsed =
        outline.spec.resources().stream().map(one -> parse(one, reader)).toList();
    var references =
        new ReferencesCheck(
            outline.names,
            new OmitCheck(true, true, findings),
            new CompileBudget(findings),
            findings);
    List<ReferencesCheck.Linked> linked = parsed.stream().map(references::link).toList();
    var types = new TypeCheck(instance, parsed, Map.of(), outline.names, findings);
    TopologicalOrder.of(
            outline.isGraph ? GraphLinks.complete(linked, outline.names, findings) : linked,
            findings)
        .forEach(step -> types.check(step));
    return parsed.stream()
        .filter(one -> isReader(one.declared(), reader))
        .findFirst()
        .map(one -> types.scopeAt(one, path))
        .orElseGet(() -> types.statusScope(path));
  }

  /** Only a def's type depends on its expressions, and only the reader's iterators are in scope. */
  private ParsedResource parse(Resource resource, Optional<Resource> reader) {
    Optional<KindSchema> kind =
        resource.form().isValue()
            ? Optional.empty()
            : catalog.find(ApiKind.of(resource.manifest()));
    ObjectNode fields = Json.fieldsOf(resource.json()).retain("id");
    var lean =
        new Resource(
            resource.path(),
            fields,
            resource.form(),
            resource.form().isValue() ? resource.manifest() : Json.object(),
            isReader(resource, reader) ? resource.forEach() : List.of(),
            resource.level());
    return ParsedResource.of(lean, kind, new Findings());
  }

  private static boolean isReader(Resource resource, Optional<Resource> reader) {
    return reader.filter(one -> one.path().equals(resource.path())).isPresent();
  }
}
