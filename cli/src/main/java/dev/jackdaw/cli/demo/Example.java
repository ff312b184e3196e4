package dev.jackdaw.cli.demo;

import dev.jackdaw.authoring.report.Printable;
import dev.jackdaw.authoring.workspace.BundledFiles;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.cli.support.CannotProceed;
import java.util.Iterator;
import java.util.List;

/** An example, of which the program carries a copy so that it can run from anywhere. */
record Example(String name) {
  static final Example NGINX_APP = new Example("nginx-app");

  /** What the guided tour needs besides that. */
  static final Example TOUR = new Example("tour");

  private static final List<String> NAMES =
      List.of(
          "nginx-app",
          "web-service",
          "tenant",
          "order-service",
          "disaggregated-llm-service",
          "ai-inference-stack",
          "eks-cluster-stack",
          "model-storage");

  /** For the help, and for completion. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return NAMES.iterator();
    }
  }

  static Example named(String name) {
    if (!NAMES.contains(name)) {
      throw new CannotProceed(
          "there is no example `%s`. There are %s."
              .formatted(Printable.of(name), String.join(", ", NAMES)));
    }
    return new Example(name);
  }

  /** The examples whose kinds this example uses as resources. */
  List<Example> nested() {
    return name.equals("tenant") ? List.of(new Example("web-service")) : List.of();
  }

  boolean has(String file) {
    return Example.class.getResource(name + "/" + file) != null;
  }

  String path(String file) {
    return "examples/" + name + "/" + file;
  }

  String file(String file) {
    return BundledFiles.text(Example.class, name + "/" + file);
  }

  Inputs read(String file) {
    return Inputs.of(path(file), file(file));
  }
}
