package dev.jackdaw.core.definition;

import static dev.jackdaw.core.definition.Shape.Plain.FREE_FORM;
import static dev.jackdaw.core.definition.Shape.Plain.STRING;

import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Node.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Admits a Graph's spec, and lists its nodes with those of nested graphs among them. */
final class GraphNodes {
  static final String REF = "ref";
  static final int MAX_DEPTH = 8;

  /** The fields of a definition's resources that Jackdaw also lets a Graph's templates have. */
  static final List<String> ADDITIONS =
      List.of(
          ResourcePolicies.ADOPTION,
          ResourcePolicies.DELETION,
          ResourcePolicies.PRUNE,
          ResourcePolicies.IGNORED);

  private static final List<String> FORMS = List.of("template", REF, "def", "graph", "patch");
  private static final String ONE_FORM =
      "exactly one of template, ref, def, graph, patch must be set";

  private static final Shape NODE =
      new Shape.Fields()
          .required(STRING, "id")
          .optional(FREE_FORM, "template", "def", "graph", "patch")
          .optional(
              new Shape.Fields()
                  .required(STRING, "apiVersion", "kind")
                  .required(Admission.TARGET, "metadata"),
              REF)
          .optional(Admission.STRINGS, "readyWhen", "includeWhen", ResourcePolicies.IGNORED)
          .optional(new Shape.ListOf(Admission.STRING_MAP), "forEach")
          .optional(
              STRING, ResourcePolicies.ADOPTION, ResourcePolicies.DELETION, ResourcePolicies.PRUNE);

  private static final Shape NESTED = new Shape.Fields().required(new Shape.ListOf(NODE), "nodes");
  private static final Shape SPEC =
      new Shape.Fields()
          .required(new Shape.ListOf(NODE), "nodes")
          .optional(STRING, AccountFields.NAME);

  private final JsonNode graph;
  private final Findings findings;
  private final List<Resource> nodes = new ArrayList<>();

  private GraphNodes(JsonNode graph, Findings findings) {
    this.graph = graph;
    this.findings = findings;
  }

  /** In the order written, with the members of a nested graph before that graph's own node. */
  static List<Resource> of(JsonNode graph, Findings findings) {
    if (!graph.hasNonNull("spec")) {
      findings.error(Code.MISSING_FIELD, new Place.Value(FieldPath.ROOT), "`spec` is required");
      return List.of();
    }
    FieldPath path = FieldPath.of("spec");
    JsonNode spec = SPEC.admit(graph.path("spec"), path, findings);
    if (!Json.isZero(spec.path(AccountFields.NAME))) {
      AccountFields.check(spec, true, findings);
    }
    var reader = new GraphNodes(graph, findings);
    reader.read(spec.path("nodes"), path.key("nodes"), "", 0);
    return List.copyOf(reader.nodes);
  }

  private void read(JsonNode list, FieldPath listPath, String level, int depth) {
    if (list.isArray() && list.isEmpty()) {
      findings.error(
          Code.MISSING_FIELD, new Place.Key(listPath), "`nodes` needs at least one item");
    }
    for (int i = 0; i < list.size(); i++) {
      FieldPath path = listPath.index(i);
      JsonNode written = path.in(graph);
      if (written.isObject()) {
        Admission.checkResource(written, path, REF, findings);
        checkOneForm(written, path);
      }
      Resource node = node(list.path(i), path, level);
      if (node.form() == Form.NESTED) {
        readNested(node, depth + 1);
      }
      nodes.add(node);
    }
  }

  private void readNested(Resource node, int depth) {
    FieldPath path = node.manifestPath();
    if (depth > MAX_DEPTH) {
      findings.error(
          Code.LIMIT_EXCEEDED,
          new Place.Key(path),
          "graphs are nested past the limit of %s levels".formatted(MAX_DEPTH));
      return;
    }
    JsonNode nested = NESTED.admit(path.in(graph), path, findings);
    read(nested.path("nodes"), path.key("nodes"), node.id().orElse("") + ".", depth);
  }

  private void checkOneForm(JsonNode written, FieldPath path) {
    List<String> given = FORMS.stream().filter(written::hasNonNull).toList();
    if (given.size() > 1) {
      findings.error(Code.INVALID_RESOURCE, new Place.Key(path.key(given.getLast())), ONE_FORM);
    } else if (given.isEmpty()
        && written.propertyNames().stream()
            .allMatch(key -> Spelling.closest(key, FORMS).isEmpty())) {
      findings.error(Code.MISSING_FIELD, new Place.Key(path), ONE_FORM);
    }
  }

  private static Resource node(JsonNode json, FieldPath path, String level) {
    List<DefinitionSpec.Dimension> forEach = DefinitionSpec.dimensionsOf(json, path);
    boolean isOne = forEach.isEmpty();
    Form form =
        switch (FORMS.stream().filter(json::has).findFirst().orElse("")) {
          case REF ->
              json.path(REF).path("metadata").has("selector")
                  ? Form.EXTERNAL_COLLECTION
                  : Form.EXTERNAL;
          case "def" -> isOne ? Form.DEF : Form.DEF_COLLECTION;
          case "patch" -> isOne ? Form.PATCH : Form.PATCH_COLLECTION;
          case "graph" -> Form.NESTED;
          default -> isOne ? Form.SINGLE : Form.COLLECTION;
        };
    JsonNode manifest =
        form.isExternal()
            ? DefinitionSpec.targetOf(json.path(REF))
            : form == Form.NESTED ? Json.object() : json.path(form.field());
    return new Resource(path, json, form, manifest, forEach, Optional.of(level));
  }
}
