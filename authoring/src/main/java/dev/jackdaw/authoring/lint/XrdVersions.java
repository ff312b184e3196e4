package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.crossplane.model.Xrd;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What the API server would say of an XRD's versions, and of the XRs that use them. */
final class XrdVersions {
  private static final FieldPath VERSIONS = FieldPath.of("spec", "versions");
  private static final FieldPath CONVERSION = FieldPath.of("spec", "conversion");

  private XrdVersions() {}

  /** The mistakes for which the XRD is stored, but its CRD is refused. */
  static List<Problem> check(Document document) {
    var findings = new Findings();
    var names = new HashSet<String>();
    for (int i = 0; i < VERSIONS.in(document.root()).size(); i++) {
      FieldPath at = VERSIONS.index(i);
      JsonNode version = at.in(document.root());
      String name = Json.text(version.path("name"));
      if (!names.add(name) || !name.matches("[a-z]([-a-z0-9]{0,61}[a-z0-9])?")) {
        findings.error(
            Code.INVALID_NAME,
            new Place.Value(at.key("name")),
            "each version needs a name of its own in lower case, such as `v1alpha1`");
      }
      if (version.has("deprecationWarning") && !version.path("deprecated").booleanValue(false)) {
        findings.error(
            Code.INVALID_VALUE,
            new Place.Key(at.key("deprecationWarning")),
            "only a version with `deprecated: true` may have a warning");
      }
    }
    checkConversion(CONVERSION.in(document.root()), findings);
    return Problem.allIn(document, findings.errors());
  }

  private static void checkConversion(JsonNode conversion, Findings findings) {
    if (!conversion.isObject()) {
      return;
    }
    String strategy = Json.text(conversion.path("strategy"));
    var at = new Place.Key(CONVERSION);
    if (!List.of("None", "Webhook").contains(strategy)) {
      findings.error(Code.INVALID_VALUE, at, "the `strategy` must be None or Webhook");
    } else if (strategy.equals("None") && conversion.has("webhook")) {
      findings.error(Code.INVALID_VALUE, at, "the strategy None takes no `webhook`");
    } else if (strategy.equals("Webhook")
        && (conversion.at("/webhook/clientConfig").isEmpty()
            || conversion.at("/webhook/conversionReviewVersions").isEmpty())) {
      findings.error(
          Code.MISSING_FIELD,
          at,
          "the strategy Webhook needs `webhook.clientConfig` and `webhook.conversionReviewVersions`");
    }
  }

  /** The warning for an XR that is written in a deprecated version. */
  static Optional<Problem> deprecation(Document xr, Xrd xrd) {
    String name = ApiKind.of(xr.root()).version();
    return Optional.ofNullable(xrd.versions().get(name))
        .filter(version -> version.path("deprecated").booleanValue(false))
        .map(
            version ->
                new Diagnostic(
                    Code.DOUBTFUL_COMPOSITION,
                    new Place.Value(FieldPath.of("apiVersion")),
                    "the version %s is deprecated%s"
                        .formatted(
                            name,
                            version
                                .path("deprecationWarning")
                                .stringValueOpt()
                                .map(": "::concat)
                                .orElse(""))))
        .map(warning -> Problem.in(xr, warning));
  }
}
