package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.diagnostic.Code;
import java.util.List;
import java.util.stream.Stream;

/** Ways for one instance to take traffic that is meant for another. */
record RoutingRules(LintContext context) {
  private static final String GATEWAY_API = ".gateway.networking.k8s.io";

  void check() {
    for (Resource ingress : context.written("Ingress.networking.k8s.io")) {
      Stream.of("spec.rules[].host", "spec.tls[].hosts[]")
          .flatMap(field -> ingress.each(field).stream())
          .forEach(host -> chosenHost(host));
      TermLocation ingressClass = ingress.at("spec.ingressClassName");
      warnIfChosen(
          ingressClass,
          List.of(ingressClass.term()),
          "the class, so an instance can publish itself through any ingress controller",
          "fix the class, or make the input an enum");
    }
    for (Resource route :
        context.written(
            "HTTPRoute" + GATEWAY_API, "GRPCRoute" + GATEWAY_API, "TLSRoute" + GATEWAY_API)) {
      route.each("spec.hostnames[]").forEach(host -> chosenHost(host));
      catchAll(route);
    }
  }

  private void chosenHost(TermLocation host) {
    warnIfChosen(
        host,
        host.term().alternatives().stream().map(RoutingRules::unconfined).toList(),
        "the host, so an instance can claim one that another namespace uses",
        "build it as ${schema.metadata.name}.${schema.metadata.namespace}.<your domain>");
  }

  /** Drops the labels before the namespace's, which cannot reach another namespace's hosts. */
  private static Term unconfined(Term host) {
    List<Term> pieces = host.pieces();
    int namespace = pieces.lastIndexOf(TermComparison.NAMESPACE);
    boolean startsLabel =
        namespace == 0 || (namespace > 0 && pieces.get(namespace - 1).constant().endsWith("."));
    return startsLabel && namespace < pieces.size() - 1
        ? Term.joined(pieces.subList(namespace, pieces.size()))
        : host;
  }

  /** Warns of the first input in these values that a tenant can set to anything. */
  private void warnIfChosen(TermLocation at, List<Term> values, String what, String hint) {
    values.stream()
        .flatMap(value -> value.alternatives().stream())
        .flatMap(one -> one.pieces().stream())
        .flatMap(piece -> piece.alternatives().stream())
        .filter(piece -> piece instanceof Term.Read read && InputFields.isInput(read))
        .map(Term.Read.class::cast)
        .filter(input -> context.isNamespaced() && !context.inputs().schemaOf(input).has("enum"))
        .findFirst()
        .map(input -> "`%s` chooses %s".formatted(InputFields.nameOf(input), what))
        .ifPresent(message -> context.warn(Code.TENANT_CHOSEN_HOST, at, message, hint));
  }

  private void catchAll(Resource route) {
    boolean isPerInstance =
        Stream.concat(
                route.each("spec.hostnames").stream(), route.each("spec.rules[].matches").stream())
            .anyMatch(match -> !TermComparison.isShared(match.term()));
    if (isPerInstance
        || context.api().isGraphKind()
        || !context.written("Gateway" + GATEWAY_API).isEmpty()) {
      return;
    }
    for (TermLocation parent : route.each("spec.parentRefs[]")) {
      if (parent.key("kind").textOr("Gateway").equals("Gateway")
          && !parent.term().reads().contains(TermComparison.NAME)
          && parent.key("namespace").isPresent()
          && !parent.key("namespace").term().equals(route.namespace())
          && parent.term() instanceof Term.Fields
          && parent.key("sectionName").term().reads().isEmpty()) {
        context.warn(
            Code.CATCH_ALL_ROUTE,
            parent,
            "every instance claims the same requests on this shared gateway, and only the oldest gets them",
            "add `hostnames` built from the instance's name and namespace");
        return;
      }
    }
  }
}
