package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Template;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compares the keys that a resource's expressions may yield with the fields of its kind. */
record ComputedFields(Resource resource, InputFields inputs, List<Diagnostic> errors) {
  /** Each operand of these gives its keys or its items to the result. */
  private static final Set<String> JOINING = Set.of("merge", "deepMerge", "_+_");

  static List<Diagnostic> unknownIn(Resource resource, KindSchema kind, InputFields inputs) {
    var fields = new ComputedFields(resource, inputs, new ArrayList<>());
    kind.schema()
        .property("spec")
        .ifPresent(spec -> fields.compare(resource.at("spec").term(), spec, FieldPath.of("spec")));
    return fields.errors;
  }

  private void compare(Term value, Schema target, FieldPath at) {
    for (Term one : value.alternatives()) {
      switch (one) {
        case Term.Fields(var entries, _) ->
            entries.forEach(
                (key, entry) -> {
                  if (!(entry instanceof Term.Absent)) {
                    fieldOf(target, key, at).ifPresent(field -> compare(entry, field, at.key(key)));
                  }
                });
        case Term.Items(var items) when target.items().isPresent() -> {
          for (int i = 0; i < items.size(); i++) {
            compare(items.get(i), target.items().orElseThrow(), at.index(i));
          }
        }
        case Term.Read read when InputFields.isInput(read) ->
            compare(Schema.of(inputs.schemaOf(read)), target, at);
        case Term.Call(var function, var operands) when JOINING.contains(function) ->
            operands.forEach(operand -> compare(operand, target, at));
        // A loop's last part is its step, which joins an item to the list so far.
        case Term.Call(var function, var parts)
            when function.equals(Term.LOOP) && !(parts.getLast() instanceof Term.Read) ->
            compare(parts.getLast(), target, at);
        default -> {}
      }
    }
  }

  private void compare(Schema input, Schema target, FieldPath at) {
    for (String key : input.propertyNames()) {
      fieldOf(target, key, at)
          .ifPresent(field -> compare(input.property(key).orElseThrow(), field, at.key(key)));
    }
    if (input.items().isPresent() && target.items().isPresent()) {
      compare(input.items().get(), target.items().get(), at.index(0));
    }
    if (input.additionalProperties().isPresent() && target.additionalProperties().isPresent()) {
      compare(input.additionalProperties().get(), target.additionalProperties().get(), at.key("*"));
    }
  }

  /** Reports the key if the object cannot have it. */
  private Optional<Schema> fieldOf(Schema object, String key, FieldPath at) {
    Optional<Schema> field = object.field(key);
    boolean isOpen =
        !object.type().equals("object") || object.preservesUnknownFields() || object.allowsAnyKey();
    if (field.isEmpty() && !isOpen) {
      FieldPath written =
          resource.node().template().computedFields().stream()
              .map(Template.Computed::path)
              .filter(at::startsWith)
              .findFirst()
              .orElse(at);
      errors.add(
          new Diagnostic(
              Code.UNKNOWN_FIELD,
              new Place.Value(resource.manifest().path().resolve(written)),
              "in the nested %s, `%s` has no field `%s`".formatted(resource.kind(), at, key),
              Spelling.hint(key, object.propertyNames())));
    }
    return field;
  }
}
