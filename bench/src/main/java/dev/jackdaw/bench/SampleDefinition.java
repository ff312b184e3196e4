package dev.jackdaw.bench;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * A definition to measure with. Its children are ConfigMaps, in the namespace that an instance
 * names, and each ends up with the same value.
 *
 * @param children how many an instance has
 * @param valueOf gives an instance's {@code spec.value} from its name
 */
record SampleDefinition(
    String kind, int children, String resources, UnaryOperator<String> valueOf) {
  static final ResourceType CONFIG_MAP =
      new ResourceType(ApiKind.of("v1", "ConfigMap"), "configmaps", true);
  static final String VALUE = "wanted";

  static final SampleDefinition FLAT = flat("Flat", 10);
  static final SampleDefinition CHAIN =
      of("Chain", 10, i -> i == 0 ? "schema.spec.first" : "c%s.data.value".formatted(i - 1));

  /** Its one child has a status, and is never ready. */
  static final SampleDefinition WAITING =
      new SampleDefinition(
          "Waiter",
          0,
          """
          - id: balancer
            readyWhen: ["${has(balancer.status.loadBalancer.ingress)}"]
            template:
              apiVersion: v1
              kind: Service
              metadata: {name: "${schema.metadata.name}"}
              spec: {type: LoadBalancer, ports: [{port: 80}]}
          """);

  SampleDefinition(String kind, int children, String resources) {
    this(kind, children, resources, _ -> VALUE);
  }

  /** Only the first child reads the input {@code first}. */
  static SampleDefinition flat(String kind, int children) {
    return of(kind, children, i -> i == 0 ? "schema.spec.first" : "schema.spec.value");
  }

  static SampleDefinition collection(int items) {
    String forEach = "forEach: [{i: \"${lists.range(%s)}\"}], ".formatted(items);
    return new SampleDefinition(
        "Bundle", items, resource("all", forEach, "${string(i)}", "schema.spec.value"));
  }

  private static SampleDefinition of(String kind, int children, IntFunction<String> source) {
    return new SampleDefinition(
        kind,
        children,
        IntStream.range(0, children)
            .mapToObj(i -> resource("c" + i, "", String.valueOf(i), source.apply(i)))
            .collect(Collectors.joining()));
  }

  private static String resource(String id, String more, String suffix, String source) {
    return """
        - {id: %s, %stemplate: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-%s", namespace: "${schema.spec.home}"}, data: {value: "${%s}"}}}
        """
        .formatted(id, more, suffix, source);
  }

  String name() {
    return kind.toLowerCase(Locale.ROOT);
  }

  ResourceType type() {
    return new ResourceType(new ApiKind("kro.run", "v1", kind), name() + "s", true);
  }

  ObjectNode definition() {
    String head =
        """
        apiVersion: kro.run/v1alpha1
        kind: ResourceGraphDefinition
        metadata: {name: %s}
        spec: {schema: {apiVersion: v1, kind: %s, spec: {home: string, first: string, value: string}}}
        """
            .formatted(name(), kind);
    var definition = (ObjectNode) Yaml.parse(head).getFirst();
    definition.withObjectProperty("spec").set("resources", Yaml.parse(resources).getFirst());
    return definition;
  }

  Compilation.Accepted compile() {
    return (Compilation.Accepted)
        new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS).compile(definition());
  }

  /** An instance whose children go to {@code home}. */
  ObjectNode instance(ObjectRef ref, String home) {
    ObjectNode instance = ref.named(Json.object());
    instance
        .putObject("spec")
        .put("home", home)
        .put("first", VALUE)
        .put("value", valueOf.apply(ref.name()));
    return instance;
  }
}
