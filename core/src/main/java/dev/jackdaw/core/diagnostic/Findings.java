package dev.jackdaw.core.diagnostic;

import dev.jackdaw.core.document.Place;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects errors, so that a run can continue past the first and report them all. */
public final class Findings {
  private static final int MAX_ERRORS = 1_000;

  private final Set<Diagnostic> errors = new LinkedHashSet<>();
  private final Set<KroDifference> differences = new LinkedHashSet<>();

  public void error(Diagnostic diagnostic) {
    if (errors.size() < MAX_ERRORS) {
      errors.add(diagnostic);
    } else if (!isFull() && !errors.contains(diagnostic)) {
      String message = "there are more errors here than the limit of " + MAX_ERRORS;
      errors.add(new Diagnostic(Code.LIMIT_EXCEEDED, diagnostic.at(), message));
    }
  }

  public void error(Code code, Place at, String message) {
    error(new Diagnostic(code, at, message));
  }

  public void error(Code code, Place at, String message, String hint) {
    error(code, at, message, Optional.of(hint));
  }

  public void error(Code code, Place at, String message, Optional<String> hint) {
    error(new Diagnostic(code, at, message, hint));
  }

  /** Every version of kro does. */
  public void kroRefuses(String fault, Place at, String message) {
    differences.add(new KroDifference(fault, at, message, KroFeature.JACKDAW_ONLY));
  }

  /** The versions of kro that lack the feature do. */
  public void kroRefusesWithout(KroFeature feature, Place at, String message) {
    String topic = feature.since().isPresent() ? KroDifference.VERSIONS : KroDifference.ADDITION;
    differences.add(new KroDifference(topic, at, message, feature));
  }

  public void addAll(Findings other) {
    other.errors.forEach(this::error);
    differences.addAll(other.differences);
  }

  /** Whether further errors are dropped, so that there is no use in looking for them. */
  public boolean isFull() {
    return errors.size() > MAX_ERRORS;
  }

  public boolean hasErrors() {
    return !errors.isEmpty();
  }

  public List<Diagnostic> errors() {
    return List.copyOf(errors);
  }

  public List<KroDifference> differences() {
    return List.copyOf(differences);
  }
}
