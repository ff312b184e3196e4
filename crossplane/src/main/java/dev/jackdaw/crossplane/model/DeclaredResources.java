package dev.jackdaw.crossplane.model;

import static java.util.Objects.requireNonNull;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.schema.ApiKind;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What can be read off a Composition without running it. A function may well do more. */
public final class DeclaredResources {
  private static final Pattern DOCUMENTS = Pattern.compile("(?m)^\\s*---.*$");
  private static final Pattern API_VERSION =
      Pattern.compile("(?m)^( *)apiVersion: *[\"']?([\\w./-]+)[\"']? *$");
  private static final String TEMPLATING = "gotemplating.fn.crossplane.io";

  private DeclaredResources() {}

  /** Those of inline templates, and of patch-and-transform's bases. */
  public static List<ApiKind> composedBy(Composition composition) {
    var kinds = new LinkedHashSet<ApiKind>();
    for (JsonNode step : composition.steps()) {
      DOCUMENTS
          .splitAsStream(Json.text(step.at("/input/inline/template")))
          .forEach(text -> kindIn(text).ifPresent(kinds::add));
      step.at("/input/resources").forEach(resource -> kinds.add(ApiKind.of(resource.path("base"))));
    }
    kinds.remove(composition.composes());
    kinds.removeIf(kind -> kind.kind().isEmpty() || kind.group().endsWith(TEMPLATING));
    return List.copyOf(kinds);
  }

  /** Those of its steps' requirements and credentials. */
  public static List<ApiKind> readBy(Composition composition) {
    return composition.steps().stream()
        .flatMap(
            step ->
                Stream.concat(
                    step.at("/requirements/requiredResources").valueStream().map(ApiKind::of),
                    step.path("credentials").valueStream().map(_ -> ApiKind.SECRET)))
        .distinct()
        .toList();
  }

  /** Whether all that the step does is written in its input, in a language that is known here. */
  public static boolean isLegible(JsonNode step) {
    return step.at("/input/inline/template").isString()
        || ApiKind.of(step.path("input")).group().equals("pt.fn.crossplane.io")
        || Composition.functionOf(step).endsWith("function-auto-ready");
  }

  /** The least indented, since the others are references. */
  private static Optional<ApiKind> kindIn(String document) {
    return API_VERSION
        .matcher(document)
        .results()
        .min(Comparator.comparingInt(line -> line.end(1) - line.start(1)))
        .flatMap(
            version ->
                Pattern.compile("(?m)^" + version.group(1) + "kind: *[\"']?(\\w+)[\"']? *$")
                    .matcher(document)
                    .results()
                    .findFirst()
                    .map(
                        kind ->
                            ApiKind.of(
                                requireNonNull(version.group(2)), requireNonNull(kind.group(1)))));
  }
}
