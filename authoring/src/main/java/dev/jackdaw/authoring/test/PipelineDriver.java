package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.composite.Composer;
import dev.jackdaw.authoring.composite.XrRendering;
import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.crossplane.model.CompositionSelection;
import dev.jackdaw.crossplane.model.Xr;
import dev.jackdaw.crossplane.pipeline.Composed;
import dev.jackdaw.crossplane.pipeline.PipelineEnvironment.Query;
import dev.jackdaw.crossplane.pipeline.PipelineResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plays steps against a Composition, whose resources go by their keys. */
final class PipelineDriver implements TestDriver {
  private final Composer composer;
  private final Map<String, ObjectNode> objects = new TreeMap<>();
  private final Map<String, ObjectNode> manifests = new TreeMap<>();
  private final Map<String, JsonNode> states = new HashMap<>();
  private final Set<String> everComposed = new HashSet<>();
  private List<ObjectNode> provided = List.of();

  PipelineDriver(Composer composer) {
    this.composer = composer;
  }

  @Override
  public Scene play(LocatedValue step, ObjectNode instance) {
    JsonNode provide = step.key("provide").value();
    if (!provide.isMissingNode()) {
      provided =
          provide.valueStream().map(object -> SimulatedObject.of((ObjectNode) object)).toList();
    }
    step.key("observe")
        .entries()
        .forEach((key, state) -> states.merge(key, state.value(), Trees::overlay));
    objects.replaceAll(this::live);
    var xr = new Xr(instance);
    CompositionSelection selection = composer.choose(xr);

    XrRendering rendering = composer.settle(selection, xr, objects, this::apply, this::find);
    manifests.keySet().retainAll(objects.keySet());
    states.keySet().retainAll(objects.keySet());

    LocatedValue expect = step.key("expect");
    var failures = new ArrayList<>(faults(step, rendering));
    if (failures.isEmpty()) {
      for (String key : step.key("observe").value().propertyNames()) {
        if (!manifests.containsKey(key)) {
          failures.add(notComposed(key, step.key("observe").key(key)));
        }
      }
      expect.key("objects").entries().forEach((key, wanted) -> failures.addAll(match(key, wanted)));
      for (LocatedValue key : expect.key("absent").items()) {
        presence(key, selection).ifPresent(failures::add);
      }
      failures.addAll(waiting(expect.key("waiting"), rendering.unready()));
      if (expect.key("status").isPresent()) {
        failures.addAll(Match.of(expect.key("status"), rendering.status(), FieldPath.of("status")));
      }
    }
    return new Scene(rendering.status(), failures, Json.object().setAll(manifests));
  }

  private List<ObjectNode> find(Query query) {
    return provided.stream().filter(query::matches).toList();
  }

  private ObjectNode apply(Composed composed) {
    manifests.put(composed.key(), composed.manifest());
    everComposed.add(composed.key());
    return live(composed.key(), composed.manifest());
  }

  private ObjectNode live(String key, ObjectNode object) {
    return SimulatedObject.of(object, states.getOrDefault(key, Json.object()));
  }

  private static List<Failure> faults(LocatedValue step, XrRendering rendering) {
    LocatedValue expected = step.key("expect").key("failed");
    Optional<PipelineResult.Failed> failure = rendering.failure();
    if (failure.isPresent() && !expected.isPresent()) {
      return List.of(Failure.at(step, failure.get().why()));
    }
    String message =
        failure
            .map(failed -> "the pipeline fails for another reason: " + failed.why())
            .orElse("the pipeline should fail, but does not");
    var failures = new ArrayList<Failure>();
    for (String name : expected.value().propertyNames()) {
      LocatedValue reason = expected.key(name);
      if (failure.isEmpty()
          || !failure.get().step().equals(name)
          || !failure.get().why().contains(reason.text())) {
        failures.add(Failure.at(reason, message));
      }
    }
    return failures;
  }

  private List<Failure> match(String key, LocatedValue wanted) {
    ObjectNode manifest = manifests.get(key);
    return manifest == null
        ? List.of(notComposed(key, wanted))
        : Match.of(wanted, manifest, FieldPath.of(key));
  }

  private Failure notComposed(String key, LocatedValue at) {
    String composed = Words.some(List.copyOf(manifests.keySet()), 12);
    return Failure.at(
        at, "`%s` is not composed; the composed resources are: %s".formatted(key, composed));
  }

  /** A misspelt key would be absent for ever. */
  private Optional<Failure> presence(LocatedValue key, CompositionSelection selection) {
    if (manifests.containsKey(key.text())) {
      return Optional.of(Failure.at(key, "`%s` is not absent".formatted(key.text())));
    }
    boolean isKnown =
        everComposed.contains(key.text())
            || (selection instanceof CompositionSelection.Made(var composition)
                && composition.steps().toString().contains(key.text()));
    String message =
        "the Composition does not mention `%s`, and has never composed it".formatted(key.text());
    return isKnown ? Optional.empty() : Optional.of(Failure.at(key, message));
  }

  private static List<Failure> waiting(LocatedValue expected, List<String> unready) {
    return !expected.isPresent()
            || Set.copyOf(Json.texts(expected.value())).equals(Set.copyOf(unready))
        ? List.of()
        : List.of(Failure.at(expected, "the resources that are not ready are " + unready));
  }
}
