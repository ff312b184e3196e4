package dev.jackdaw.authoring.composite;

import static java.util.stream.Collectors.toMap;

import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.workspace.Composites;
import dev.jackdaw.core.crd.Plural;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.schema.ResourceType;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.model.XrConversion;
import dev.jackdaw.crossplane.model.Xrd;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.Pipeline;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment.Caller;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment.Supply;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the Compositions of some files for an XR, as {@code crossplane render} does. */
public record Composer(Composites composites, Catalog kinds, Caller caller) {
  private static final int MOST_RECONCILES = 6;

  /**
   * As the controller would choose. Where one Composition is given, that is the one, whatever the
   * XR names.
   */
  public CompositionSelection choose(Xr written) {
    Optional<Xrd> xrd = composites.xrdOf(ApiKind.of(written.object()));
    Optional<String> obstacle =
        xrd.flatMap(found -> new XrConversion(found).obstacleFor(written.object()));
    if (obstacle.isPresent()) {
      return new CompositionSelection.None(obstacle.get());
    }
    Xr xr = asComposed(written);
    ApiKind kind = ApiKind.of(xr.object());
    CompositionSelection selection =
        CompositionSelection.ofComposition(
            xr, xrd.map(Xrd::spec).orElse(Json.object()), candidatesFor(kind));
    List<Composition> fitting = writtenFor(kind);
    return selection.selected().isEmpty() && fitting.size() == 1
        ? new CompositionSelection.Made(fitting.getFirst())
        : selection;
  }

  /** The controller reads an XR as its XRD's referenceable version, however it was written. */
  public Xr asComposed(Xr written) {
    return composites
        .xrdOf(ApiKind.of(written.object()))
        .map(xrd -> new Xr(new XrConversion(xrd).asComposed(written.object())))
        .orElse(written);
  }

  /** The Compositions for any version of the kind. */
  public List<Composition> candidatesFor(ApiKind kind) {
    return composites.compositions().stream()
        .map(document -> new Composition(document.root()))
        .filter(one -> one.composes().groupKind().equals(kind.groupKind()))
        .toList();
  }

  private List<Composition> writtenFor(ApiKind version) {
    return candidatesFor(version).stream().filter(one -> one.composes().equals(version)).toList();
  }

  /** Says which Composition was chosen, if the XR names none and there are several. */
  public Optional<String> assumptionFor(Xr xr) {
    return xr.compositionName().isEmpty()
            && choose(xr) instanceof CompositionSelection.Made(var chosen)
            && writtenFor(chosen.composes()).size() > 1
        ? Optional.of("%s runs the Composition %s".formatted(xr.metadata().name(), chosen.name()))
        : Optional.empty();
  }

  /** One reconcile, in which functions may require both observed and provided objects. */
  public XrRendering render(Xr xr, Observed observed, Observed provided, JsonNode context) {
    Supply supply =
        query ->
            Stream.of(provided, observed)
                .flatMap(files -> files.where(query::matches).stream())
                .distinct()
                .toList();
    return once(choose(xr), xr, observed.composedBy(xr), supply, context);
  }

  /** One reconcile. */
  public XrRendering once(
      CompositionSelection selection,
      Xr given,
      Map<String, ObjectNode> observed,
      Supply supply,
      JsonNode context) {
    Xr xr = asComposed(given).withUid();
    return new XrRendering(
        xr,
        switch (selection) {
          case CompositionSelection.Made(var composition) ->
              Pipeline.run(composition, xr, observed, context, environment(supply));
          case CompositionSelection.None(var why) -> PipelineResult.failed(why);
        });
  }

  /**
   * Reconciles until nothing changes. A failure ends it, and leaves the objects as they were.
   *
   * @param objects what the XR has, by key, which is kept current
   * @param live what an object becomes once it is applied
   */
  public XrRendering settle(
      CompositionSelection selection,
      Xr first,
      Map<String, ObjectNode> objects,
      Function<Composed, ObjectNode> live,
      Supply supply) {
    Xr xr = first;
    for (int count = 0; count < MOST_RECONCILES; count++) {
      XrRendering rendering = once(selection, xr, objects, supply, Json.object());
      if (rendering.failure().isPresent()) {
        return rendering;
      }
      Map<String, ObjectNode> next =
          rendering.resources().stream().collect(toMap(Composed::key, live));
      Xr reported = rendering.reported();
      if (next.equals(objects) && reported.equals(xr)) {
        return rendering;
      }
      objects.clear();
      objects.putAll(next);
      xr = reported;
    }
    return new XrRendering(
        xr,
        PipelineResult.failed("it still changes after %s reconciles".formatted(MOST_RECONCILES)));
  }

  public PipelineEnvironment environment(Supply supply) {
    return new PipelineEnvironment(
        caller,
        supply,
        kinds,
        (kind, seemsNamespaced) -> Optional.of(typeOf(kind, seemsNamespaced)));
  }

  /** A kind that the files do not know gets a guessed plural and scope. */
  public ResourceType typeOf(ApiKind kind, boolean seemsNamespaced) {
    return kinds
        .find(kind)
        .map(KindSchema::type)
        .orElseGet(() -> new ResourceType(kind, Plural.of(kind.kind()), seemsNamespaced));
  }
}
