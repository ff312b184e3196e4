package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An application as people define one. Every expression in it gives the instance's name or its
 * {@code spec.value}, so that the floor can work out the children without evaluating anything.
 */
final class RealisticDefinition {
  private static final int FILES = 5;
  private static final int LINES_IN_A_FILE = 250;
  private static final int VARIABLES = 30;
  private static final int RANDOM_CHARACTERS = 50_000;
  private static final String VALUE = "${schema.spec.value}";

  /** The files come from the template, so siblings have nearly all their content in common. */
  static final RealisticDefinition TEMPLATED =
      new RealisticDefinition("Application", files(), _ -> SampleDefinition.VALUE);

  /** Each instance has a random file of 50 kB in its spec, which its ConfigMap copies. */
  static final RealisticDefinition DISTINCT =
      new RealisticDefinition(
          "Distinct", Json.object().put("file.conf", VALUE), RealisticDefinition::randomFile);

  static final List<RealisticDefinition> ALL = List.of(TEMPLATED, DISTINCT);

  final SampleDefinition sample;

  /** The children of a wave need only those of earlier waves. */
  final List<List<Child>> waves;

  private RealisticDefinition(String kind, ObjectNode files, UnaryOperator<String> valueOf) {
    String resources = resources(files);
    List<Child> children = Yaml.parse(resources).getFirst().valueStream().map(Child::of).toList();
    sample = new SampleDefinition(kind, children.size(), resources, valueOf);
    waves = List.of(children.subList(0, 4), children.subList(4, 5), children.subList(5, 6));
  }

  record Child(ResourceType type, ObjectNode template) {
    private static Child of(JsonNode resource) {
      var template = (ObjectNode) resource.path("template");
      String kind = Json.text(template.path("kind"));
      return new Child(
          new ResourceType(
              ApiKind.of(Json.text(template.path("apiVersion")), kind),
              kind.toLowerCase(Locale.ROOT) + "s",
              true),
          template);
    }

    ObjectRef ref(ObjectRef instance) {
      return new ObjectRef(type, instance.namespace(), instance.name());
    }

    ObjectNode manifest(JsonNode instance) {
      return (ObjectNode) filled(template, instance);
    }
  }

  /** With no replicas, because making pods would take most of the machine from the contender. */
  private static String resources(ObjectNode files) {
    return """
      - id: account
        template:
          apiVersion: v1
          kind: ServiceAccount
          metadata: {name: "${schema.metadata.name}"}
      - id: secret
        template:
          apiVersion: v1
          kind: Secret
          metadata: {name: "${schema.metadata.name}"}
          stringData: {username: "${schema.metadata.name}", password: "${schema.metadata.name}-password"}
      - id: config
        template:
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: "${schema.metadata.name}"}
          data: %s
      - id: claim
        template:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: "${schema.metadata.name}"}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      - id: deployment
        template:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: "${schema.metadata.name}"}
          spec:
            replicas: 0
            selector: {matchLabels: {app: "${schema.metadata.name}"}}
            template:
              metadata: {labels: {app: "${schema.metadata.name}"}}
              spec:
                serviceAccountName: "${account.metadata.name}"
                containers:
                  - name: app
                    image: example.com/app:1.2.3
                    ports: [{name: http, containerPort: 8080}]
                    env: [%s]
                    envFrom: [{secretRef: {name: "${secret.metadata.name}"}}]
                    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 256Mi}}
                    readinessProbe: {httpGet: {path: /ready, port: http}}
                    volumeMounts: [{name: config, mountPath: /etc/app}, {name: data, mountPath: /data}]
                volumes:
                  - {name: config, configMap: {name: "${config.metadata.name}"}}
                  - {name: data, persistentVolumeClaim: {claimName: "${claim.metadata.name}"}}
      - id: service
        template:
          apiVersion: v1
          kind: Service
          metadata: {name: "${schema.metadata.name}"}
          spec:
            selector: {app: "${deployment.spec.selector.matchLabels.app}"}
            ports: [{name: http, port: 80, targetPort: http}]
      """
        .formatted(files, variables());
  }

  /** An expression is always at the start of its string. */
  private static JsonNode filled(JsonNode template, JsonNode instance) {
    if (template.isObject()) {
      ObjectNode copy = Json.object();
      template.forEachEntry((key, value) -> copy.set(key, filled(value, instance)));
      return copy;
    }
    if (template.isArray()) {
      return Json.array().addAll(template.valueStream().map(one -> filled(one, instance)).toList());
    }
    String text = Json.text(template);
    if (text.equals(VALUE)) {
      return instance.at("/spec/value");
    }
    return text.startsWith("${")
        ? Json.array()
            .stringNode(Metadata.of(instance).name() + text.substring(text.indexOf('}') + 1))
        : template;
  }

  /**
   * 50 kB in all, from the template. The files of two instances differ only in their first line.
   */
  private static ObjectNode files() {
    var random = new Random(1);
    ObjectNode files = Json.object();
    for (int file = 0; file < FILES; file++) {
      var text = new StringBuilder("${schema.metadata.name}:\n");
      for (int line = 0; line < LINES_IN_A_FILE; line++) {
        text.append("  setting-number-%04d: %016x\n".formatted(line, random.nextLong()));
      }
      files.put("file-" + file + ".conf", text.toString());
    }
    return files;
  }

  private static String randomFile(String instance) {
    byte[] bytes = new byte[RANDOM_CHARACTERS / 4 * 3];
    new Random(instance.hashCode()).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static String variables() {
    return IntStream.range(0, VARIABLES)
        .mapToObj(
            i ->
                "{name: APP_SETTING_%s, value: \"%s-value-%s\"}"
                    .formatted(i, i % 3 == 0 ? "${schema.metadata.name}" : "a-fixed", i))
        .collect(Collectors.joining(", "));
  }
}
