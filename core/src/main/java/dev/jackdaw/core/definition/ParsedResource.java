package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.Source;
import dev.jackdaw.core.definition.Definition.Entry;
import dev.jackdaw.core.definition.Definition.Resource;
import dev.jackdaw.core.definition.TemplateWalk.Hole;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.KindSchema;
import java.util.List;
import java.util.Optional;

/** A resource with its kind found and its expressions parsed, less those that were reported. */
record ParsedResource(
    Resource declared,
    Optional<KindSchema> kind,
    List<Hole> holes,
    List<Dimension> forEach,
    List<Source> includeWhen,
    List<Source> readyWhen,
    Policies policies) {

  record Dimension(String iterator, Source items) {}

  static ParsedResource of(Resource resource, Optional<KindSchema> kind, Findings findings) {
    return new ParsedResource(
        resource,
        kind,
        TemplateWalk.holesOf(resource, kind, findings),
        resource.forEach().stream()
            .flatMap(
                dimension ->
                    Standalone.parse(dimension.items(), findings)
                        .map(items -> new Dimension(dimension.iterator(), items))
                        .stream())
            .toList(),
        parseAll(resource.includeWhen(), findings),
        parseAll(resource.readyWhen(), findings),
        new ResourcePolicies(resource, findings).check(kind));
  }

  /** The empty string if admission reported the id. */
  String id() {
    return declared.id().orElse("");
  }

  private static List<Source> parseAll(List<Entry> entries, Findings findings) {
    return entries.stream().flatMap(entry -> Standalone.parse(entry, findings).stream()).toList();
  }
}
