package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.definition.UnclosedExpressions;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.graph.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Expressions that are not what they seem, and inputs that none reads. */
record ExpressionRules(LintContext context) {

  void check() {
    for (Resource resource : context.resources()) {
      if (resource.node().form() == Node.Form.NESTED) {
        continue; // Its members are resources of their own.
      }
      FieldPath manifest = resource.manifest().path();
      unclosed(resource.id(), manifest, manifest.in(context.api().definition()));
      for (Template.Computed computed : resource.node().template().computedFields()) {
        Optional<String> doubt = computed.expression().doubt();
        if (doubt.isPresent()) {
          context.warn(
              Code.DOUBTFUL_TYPE,
              resource.id(),
              new Place.Value(manifest.resolve(computed.path())),
              doubt.get() + ", so the API server will refuse the object",
              "kro does not check this; correct the value to fit the field");
        }
      }
    }
    FieldPath status = context.status().getFirst().path();
    unclosed("status", status, status.in(context.api().definition()));
    var locations = new ArrayList<>(context.status());
    for (Resource resource : context.resources()) {
      locations.add(resource.manifest());
      locations.addAll(resource.includeWhen());
      locations.addAll(resource.forEach());
    }
    List<Term.Read> reads =
        locations.stream().flatMap(one -> one.term().reads().stream()).distinct().toList();
    unused(new Term.Read(Graph.INSTANCE, List.of("spec")), reads);
  }

  private void unclosed(String subject, FieldPath path, JsonNode value) {
    UnclosedExpressions.forEachIn(
        value,
        path,
        at ->
            context.warn(
                Code.UNCLOSED_EXPRESSION,
                subject,
                at,
                "this `${` never closes, so it goes into the object as text, and kro 0.10 refuses it",
                "add the missing `}` or quote; for the text itself, write ${\"${\"}"));
  }

  /** Of a map of inputs that is wholly unread, only the map is named. */
  private void unused(Term.Read holder, List<Term.Read> reads) {
    for (String key : context.inputs().schemaOf(holder).path("properties").propertyNames()) {
      var input = (Term.Read) holder.get(key);
      List<Term.Read> near = reads.stream().filter(input::overlaps).toList();
      if (!near.isEmpty()) {
        unused(input, near);
      } else if (!context.inputs().isNamedInCrd(input)) {
        FieldPath at =
            FieldPath.of("spec", "schema")
                .resolve(FieldPath.of(input.path().toArray(String[]::new)));
        context.warn(
            Code.UNUSED_INPUT,
            InputFields.nameOf(input),
            new Place.Key(at),
            "nothing reads `%s`, so setting it has no effect".formatted(InputFields.nameOf(input)),
            "use it in a template, or remove it");
      }
    }
  }
}
