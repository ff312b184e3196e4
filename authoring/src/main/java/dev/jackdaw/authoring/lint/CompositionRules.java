package dev.jackdaw.authoring.lint;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.jackdaw.authoring.workspace.Composite;
import dev.jackdaw.authoring.workspace.Composites;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.crossplane.model.Composition;
import dev.jackdaw.crossplane.model.DeclaredResources;
import dev.jackdaw.crossplane.model.Xrd;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What is wrong between Crossplane's documents, though an API server takes each of them. */
public final class CompositionRules {
  private static final FieldPath PIPELINE = FieldPath.of("spec", "pipeline");
  private static final Pattern STRING_DATA = Pattern.compile("\\bstringData\\b");
  private static final Pattern WHOLE_SPEC =
      Pattern.compile("\\.spec\\b(?!\\.)|[fF]romFieldPath\":\"spec\"");

  private final Composites composites;
  private final List<Problem> found = new ArrayList<>();

  private CompositionRules(Composites composites) {
    this.composites = composites;
  }

  /**
   * Errors and warnings. Only {@code validate} and {@code lint} stop for these, so a legacy XR
   * still renders.
   */
  public static List<Problem> check(Workspace workspace) {
    Composites composites = workspace.composites();
    var rules = new CompositionRules(composites);
    composites.xrds().forEach(rules::checkXrd);
    composites.compositions().forEach(rules::checkComposition);
    for (Composite xr : workspace.xrs()) {
      composites
          .xrdOf(xr.kind().type().kind())
          .flatMap(xrd -> XrdVersions.deprecation(xr.document(), xrd))
          .ifPresent(rules.found::add);
    }
    return rules.found;
  }

  private void checkXrd(Document document) {
    var xrd = new Xrd(document.root());
    xrd.legacy().ifPresent(error -> found.add(Problem.in(document, error)));
    found.addAll(XrdSchemas.check(document));
    found.addAll(XrdVersions.check(document));
    List<JsonNode> steps =
        composites.compositions().stream()
            .map(one -> new Composition(one.root()))
            .filter(one -> one.composes().equals(xrd.type().kind()))
            .flatMap(one -> one.steps().stream())
            .toList();
    if (steps.isEmpty() || !steps.stream().allMatch(DeclaredResources::isLegible)) {
      return;
    }
    String text = steps.stream().map(step -> step.path("input").toString()).collect(joining());
    String served = xrd.type().kind().version();
    int version =
        Iterables.indexOf(
            xrd.spec().path("versions"), one -> Json.text(one.path("name")).equals(served));
    FieldPath fields =
        FieldPath.of("spec", "versions")
            .index(version)
            .resolve(FieldPath.of("schema", "openAPIV3Schema", "properties"));
    if (!WHOLE_SPEC.matcher(text).find()) {
      unmentioned(
          document,
          fields.key("spec"),
          text,
          "no Composition reads `spec.%s`, so setting it does nothing",
          "use it, or remove it");
    }
    unmentioned(
        document,
        fields.key("status"),
        text,
        "no Composition writes `status.%s`, so anything that reads it will wait forever",
        "write it, or remove it");
  }

  private void unmentioned(Document xrd, FieldPath part, String text, String message, String hint) {
    FieldPath fields = part.key("properties");
    for (String name : fields.in(xrd.root()).propertyNames()) {
      if (!text.contains(name) && !Set.of("conditions", "crossplane").contains(name)) {
        var at = new Place.Key(fields.key(name));
        report(xrd, Code.DOUBTFUL_COMPOSITION, at, message.formatted(name), hint);
      }
    }
  }

  private void checkComposition(Document document) {
    var composition = new Composition(document.root());
    composites
        .xrdOf(composition.composes())
        .ifPresent(xrd -> checkVersion(document, composition.composes(), xrd));
    for (int i = 0; i < composition.steps().size(); i++) {
      checkStep(document, PIPELINE.index(i));
    }
  }

  private void checkVersion(Document document, ApiKind composes, Xrd xrd) {
    ApiKind referenceable = xrd.type().kind();
    var at = new Place.Value(FieldPath.of("spec", "compositeTypeRef", "apiVersion"));
    if (!xrd.versions().containsKey(composes.version())) {
      report(
          document,
          Code.INVALID_VALUE,
          at,
          "the XRD has no version `%s`".formatted(composes.version()),
          "write `%s`".formatted(referenceable.apiVersion()));
    } else if (!referenceable.equals(composes)) {
      report(
          document,
          Code.DOUBTFUL_COMPOSITION,
          at,
          "this version is not referenceable, so the Composition runs only where it is named, and is given its XRs as "
              + referenceable.version(),
          "new XRs need a Composition for `%s`".formatted(referenceable.apiVersion()));
    }
  }

  private void checkStep(Document document, FieldPath step) {
    List<String> declared =
        composites.functions().stream().map(one -> Metadata.of(one.root()).name()).toList();
    String function = Composition.functionOf(step.in(document.root()));
    if (!declared.contains(function)) {
      // Where none is declared, they may all be elsewhere.
      report(
          document,
          declared.isEmpty() ? Code.DOUBTFUL_COMPOSITION : Code.UNKNOWN_IDENTIFIER,
          new Place.Value(step.key("functionRef").key("name")),
          "no Function among the files is named `%s`".formatted(function),
          Spelling.hint(function, declared)
              .orElse("declare it under exactly this name, and add its file to the paths"));
    }
    FieldPath template = step.resolve(FieldPath.of("input", "inline", "template"));
    Matcher word = STRING_DATA.matcher(Json.text(template.in(document.root())));
    while (word.find()) {
      report(
          document,
          Code.DOUBTFUL_COMPOSITION,
          new Place.Within(template, word.start(), word.end()),
          "a key that is dropped from `stringData` stays in the Secret",
          "use `data`, with `b64enc`");
    }
  }

  private void report(Document document, Code code, Place at, String message, String hint) {
    found.add(Problem.in(document, new Diagnostic(code, at, message).withHint(hint)));
  }
}
