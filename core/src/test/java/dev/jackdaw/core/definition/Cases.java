package dev.jackdaw.core.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The cases of {@code rules.yaml}, and a compiler that knows their kinds. */
final class Cases {
  private static final JsonNode FILE = read();

  static final JsonNode ALL = FILE.path("cases");
  static final Catalog CATALOG = new WithGadgets();
  static final Compiler COMPILER = new Compiler(CATALOG, new Compiler.Options(true, 10));

  private Cases() {}

  /** A copy of a case's definition. */
  static ObjectNode definition(String name) {
    return Json.object().set("spec", ALL.required(name).path("spec").deepCopy());
  }

  private static JsonNode read() {
    try (var in = Cases.class.getResourceAsStream("rules.yaml")) {
      return Yaml.parse(new String(in.readAllBytes(), UTF_8)).getFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class WithGadgets implements Catalog {
    private final Catalog builtIn = new BuiltInKinds();
    private final KindSchema gadget = Crds.kinds(FILE.path("crds").path(0)).getFirst();

    @Override
    public Optional<KindSchema> find(ApiKind kind) {
      return kind.equals(gadget.type().kind()) ? Optional.of(gadget) : builtIn.find(kind);
    }

    @Override
    public List<ApiKind> kinds() {
      return builtIn.kinds();
    }
  }
}
