package dev.jackdaw.core.diagnostic;

import static dev.jackdaw.core.diagnostic.KroVersion.V0_10;
import static dev.jackdaw.core.diagnostic.KroVersion.V0_9;

import com.google.common.collect.ImmutableSet;
import java.util.Optional;

/** Which versions of kro have a field or a behaviour that Jackdaw has. */
public enum KroFeature {
  /** Whatever no version of kro has. */
  JACKDAW_ONLY,

  PLURAL(V0_10),
  NAME_VALIDATION(V0_10),
  DELETION_POLICY_ANNOTATION(V0_10),
  LONG_LABEL_VALUES(V0_10),
  GRAPH_KIND(V0_10),

  UNCLOSED_EXPRESSION_AS_TEXT(V0_9),
  GRAPHENGINE_AS_ID(V0_9);

  private final ImmutableSet<KroVersion> versions;

  KroFeature(KroVersion... versions) {
    this.versions = ImmutableSet.copyOf(versions);
  }

  public boolean isIn(KroVersion version) {
    return versions.contains(version);
  }

  /** The oldest version that has it. */
  public Optional<KroVersion> since() {
    return versions.stream().findFirst();
  }
}
