package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.KindSchema;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** One test, whose form has been checked. That of an XR has no {@code api}. */
record TestCase(LocatedValue part, KindSchema kind, Optional<Api> api, ObjectNode instance) {
  String name() {
    return part.key("name").text();
  }

  String file() {
    return part.document().file();
  }

  int line() {
    return part.document().locate(new Place.Value(part.key("name").path())).line();
  }

  List<LocatedValue> steps() {
    return part.key("steps").items();
  }

  String namespace() {
    String given = Json.text(instance.at("/metadata/namespace"));
    return given.isEmpty() ? "default" : given;
  }
}
