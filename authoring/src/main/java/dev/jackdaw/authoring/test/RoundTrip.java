package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.KindVersions;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.core.simulate.FieldChange;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes an instance from each served previous version to the hub and back. It leaves out the
 * annotation that restores lost values, which would hide a mistake in the mappings.
 *
 * @param at where failures are reported
 */
record RoundTrip(KindVersions versions, LocatedValue at) {
  /** The instance has its defaults, and may be of any version. */
  List<Failure> of(ObjectNode instance) {
    String hub = versions.crd().hub();
    var failures = new ArrayList<Failure>();
    if (!ApiKind.of(instance).version().equals(hub)) {
      for (Diagnostic error :
          ObjectCheck.of(versions.convert(instance, hub), versions.hub()).errors()) {
        failures.add(
            Failure.at(at, "as %s, the instance is invalid: %s".formatted(hub, error.message())));
      }
    }
    for (KindSchema kind : versions.served()) {
      String version = kind.type().kind().version();
      List<FieldChange> changed =
          versions.notCarried(versions.convertFields(instance, version), hub).stream()
              .filter(field -> !versions.drops(version, field.path()))
              .toList();
      if (!changed.isEmpty()) {
        String message =
            "converting the instance from %s to %s and back changes it".formatted(version, hub);
        failures.add(Failure.at(at, message, changed));
      }
    }
    return failures;
  }
}
