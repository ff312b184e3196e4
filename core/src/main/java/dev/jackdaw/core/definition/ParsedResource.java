package dev.jackdaw.core.definition;

import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.definition.DefinitionSpec.Entry;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.definition.TemplateWalk.Hole;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.graph.Node.Form;
import dev.jackdaw.core.graph.Policies;
import dev.jackdaw.core.schema.KindSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A resource with its kind found and its expressions parsed, except those that have errors. */
record ParsedResource(
    Resource declared,
    Optional<KindSchema> kind,
    List<Hole> holes,
    List<Dimension> forEach,
    List<CelSource> includeWhen,
    List<CelSource> readyWhen,
    HealthFields health,
    Policies policies) {

  record Dimension(String iterator, CelSource items) {}

  static ParsedResource of(Resource resource, Optional<KindSchema> kind, Findings findings) {
    List<Hole> holes = TemplateWalk.holesOf(resource, kind, findings);
    var forEach = new ArrayList<Dimension>();
    for (var dimension : resource.forEach()) {
      StandaloneExpressions.parse(dimension.items(), findings)
          .ifPresent(items -> forEach.add(new Dimension(dimension.iterator(), items)));
    }
    return new ParsedResource(
        resource,
        kind,
        holes,
        forEach,
        parseAll(resource.entries("includeWhen"), findings),
        parseAll(resource.entries("readyWhen"), findings),
        HealthFields.of(resource, findings),
        new ResourcePolicies(resource, findings).check(kind));
  }

  /** With each expression of a Graph's node changed. */
  ParsedResource mapSources(UnaryOperator<CelSource> change) {
    return new ParsedResource(
        declared,
        kind,
        holes.stream().map(hole -> new Hole(change.apply(hole.source()), hole.field())).toList(),
        forEach.stream()
            .map(one -> new Dimension(one.iterator(), change.apply(one.items())))
            .toList(),
        includeWhen.stream().map(change).toList(),
        readyWhen.stream().map(change).toList(),
        health,
        policies);
  }

  /** The empty string if admission reported the id. */
  String id() {
    return declared.id().orElse("");
  }

  Form form() {
    return declared.form();
  }

  /** The expressions whose values go into its objects. */
  Stream<CelSource> inputs() {
    return Stream.concat(holes.stream().map(Hole::source), forEach.stream().map(Dimension::items));
  }

  private static List<CelSource> parseAll(List<Entry> entries, Findings findings) {
    return entries.stream()
        .flatMap(entry -> StandaloneExpressions.parse(entry, findings).stream())
        .toList();
  }
}
