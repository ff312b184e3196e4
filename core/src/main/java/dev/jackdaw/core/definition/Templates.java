package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.Expression;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.graph.Template;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Puts checked expressions in the places of their strings. */
record Templates(FieldPath root, Map<FieldPath, Expression> expressions) {
  /** The paths of the expressions start at the definition's root. */
  static Template of(DefinitionSpec.Resource resource, Map<FieldPath, Expression> expressions) {
    FieldPath root = resource.manifestPath();
    return new Templates(root, expressions).build(resource.manifest().deepCopy(), root);
  }

  private Template build(JsonNode value, FieldPath path) {
    if (value.isObject()) {
      var entries = new LinkedHashMap<String, Template>();
      value.forEachEntry((key, entry) -> entries.put(key, build(entry, path.key(key))));
      return allLiteral(entries.values())
          ? new Template.Literal(value)
          : new Template.Mapping(Collections.unmodifiableSequencedMap(entries));
    }
    if (value.isArray()) {
      List<Template> items =
          IntStream.range(0, value.size())
              .mapToObj(i -> build(value.path(i), path.index(i)))
              .toList();
      return allLiteral(items) ? new Template.Literal(value) : new Template.Sequence(items);
    }
    Expression expression = expressions.get(path);
    return expression == null
        ? new Template.Literal(value)
        : new Template.Computed(path.below(root), expression);
  }

  private static boolean allLiteral(Collection<Template> parts) {
    return parts.stream().allMatch(Template.Literal.class::isInstance);
  }
}
