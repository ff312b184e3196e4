package dev.jackdaw.bench;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An application as people define one. Every expression in it has the instance's name as its value,
 * so that the floor can work out the children without evaluating anything.
 */
final class RealisticDefinition {
  private static final int FILES = 5;
  private static final int LINES_IN_A_FILE = 250;
  private static final int VARIABLES = 30;

  /** With no replicas, because making pods would take most of the machine from the contender. */
  private static final String RESOURCES =
      """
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
          .formatted(files(), variables());

  static final SampleDefinition SAMPLE = new SampleDefinition("Application", 6, RESOURCES);

  private static final List<Child> CHILDREN =
      Yaml.parse(RESOURCES).getFirst().valueStream().map(Child::of).toList();

  /** The children of a wave need only those of earlier waves. */
  static final List<List<Child>> WAVES =
      List.of(CHILDREN.subList(0, 4), CHILDREN.subList(4, 5), CHILDREN.subList(5, 6));

  private RealisticDefinition() {}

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

    ObjectNode manifest(String instance) {
      return (ObjectNode) filled(template, instance);
    }
  }

  /** An expression is always at the start of its string. */
  private static JsonNode filled(JsonNode template, String name) {
    if (template.isObject()) {
      ObjectNode copy = Json.object();
      template.forEachEntry((key, value) -> copy.set(key, filled(value, name)));
      return copy;
    }
    if (template.isArray()) {
      return Json.array().addAll(template.valueStream().map(one -> filled(one, name)).toList());
    }
    String text = Json.text(template);
    return text.startsWith("${")
        ? Json.array().stringNode(name + text.substring(text.indexOf('}') + 1))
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

  private static String variables() {
    return IntStream.range(0, VARIABLES)
        .mapToObj(
            i ->
                "{name: APP_SETTING_%s, value: \"%s-value-%s\"}"
                    .formatted(i, i % 3 == 0 ? "${schema.metadata.name}" : "a-fixed", i))
        .collect(Collectors.joining(", "));
  }
}
