package dev.jackdaw.core.conversion;

import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.BuiltInKinds;
import tools.jackson.databind.node.ObjectNode;

/** A kind with three versions, whose conversions rename, nest, compute, fail and drop. */
final class Shops {
  static final String SCHEMA =
      """
      kind: Shop
      apiVersion: v1
      types:
        Port: {name: string, port: integer, protocol: string}
        Rule: {path: string, weight: integer}
      spec:
        image: string
        tier: string
        seconds: integer
        scale: {replicas: integer, max: integer}
        tls: {secret: string, strict: boolean}
        ports: "[]Port"
        rules: "[]Rule"
        labels: map[string]string
        values: object
        hosts: "[]string"
      status:
        address: {url: "${site.metadata.name}"}
        uid: ${site.metadata.uid}
      previousVersions:
        - apiVersion: v1alpha1
          deprecated: true
          deprecationWarning: Use v1.
          types:
            Port: {name: string, port: integer}
            Rule: {path: string}
          spec:
            image: string
            size: integer
            timeout: string
            legacy: boolean
            tls: {secret: string}
            ports: "[]Port"
            rules: "[]Rule"
            tags: map[string]string
            values: object
            host: string
          status: {url: string}
          conversion:
            dropped: [spec.legacy]
            toHub:
              spec:
                scale: {replicas: "${schema.spec.size}"}
                seconds: ${int(schema.spec.timeout)}
                labels: ${schema.spec.tags}
                hosts: ["${schema.spec.host}"]
              status: {address: {url: "${schema.status.url}"}}
            fromHub:
              spec:
                size: ${schema.spec.scale.replicas}
                timeout: ${string(schema.spec.seconds)}
                tags: ${schema.spec.labels}
                host: ${schema.spec.hosts[0]}
              status: {url: "${schema.status.address.url}"}
        - apiVersion: v1beta1
          spec: {image: string, scale: {replicas: integer}}
      """;

  static final ObjectNode CRD = crd(SCHEMA);

  private Shops() {}

  static Compilation compile(String schema) {
    ObjectNode definition =
        yaml(
            """
            metadata: {name: shop}
            spec:
              resources:
                - {id: site, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}
            """);
    definition.withObjectProperty("spec").set("schema", yaml(schema));
    return new Compiler(new BuiltInKinds(), Compiler.Options.DEFAULTS).compile(definition);
  }

  static ObjectNode crd(String schema) {
    return switch (compile(schema)) {
      case Compilation.Accepted accepted -> accepted.crd();
      case Compilation.Rejected rejected -> throw new AssertionError(rejected.errors());
    };
  }

  static ObjectNode shop(String version, String sections) {
    return yaml("{apiVersion: kro.run/%s, kind: Shop, metadata: {name: a}}".formatted(version))
        .setAll(yaml(sections));
  }

  static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.parse(text).getFirst();
  }
}
