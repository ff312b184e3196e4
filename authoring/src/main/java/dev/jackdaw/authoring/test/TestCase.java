package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.Api;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** One test, whose form has been checked. */
record TestCase(Part part, Api api, ObjectNode instance) {
  String name() {
    return part.key("name").text();
  }

  String file() {
    return part.document().file();
  }

  List<Part> steps() {
    return part.key("steps").items();
  }
}
