package dev.jackdaw.cli.lsp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A definition with one of each kind of file that depends on it. None has an error. */
final class Shop {
  static final String DEFINITION =
      """
      apiVersion: kro.run/v1alpha1
      kind: ResourceGraphDefinition
      metadata:
        name: shop
      spec:
        schema:
          apiVersion: v1alpha1
          kind: Shop
          types:
            Port:
              number: integer | required=true description="Where it listens"
              name: string | required=true
          spec:
            size: string | default=small enum="small,large" description="How much it holds"
            ports: "[]Port | required=true"
          status:
            uid: ${config.metadata.uid}
        resources:
          - id: names
            def:
              prefix: ${schema.metadata.name}
          - id: config
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata:
                name: ${names.prefix}
              data:
                size: ${schema.spec.size}
          - id: doors
            forEach:
              - port: ${schema.spec.ports}
            template:
              apiVersion: v1
              kind: Service
              metadata:
                name: ${config.metadata.name}-${port.name}
              spec:
                type: ClusterIP
                ports:
                  - port: ${port.number}
      """;

  static final String INSTANCE =
      """
      apiVersion: kro.run/v1alpha1
      kind: Shop
      metadata:
        name: corner
      spec:
        size: small
        ports:
          - {name: http, number: 80}
      """;

  static final String TEST =
      """
      version: 1
      instance: instance.yaml
      tests:
        - name: makes its settings
          steps:
            - observe:
                config:
                  data: {size: small}
              expect:
                objects:
                  config:
                    kind: ConfigMap
                waiting: []
      """;

  static final String POLICY =
      """
      version: 1
      name: shops
      guards: {group: kro.run, kind: Shop}
      context:
        limit: integer
      variables:
        - name: count
          expression: size(object.spec.ports)
      rules:
        - name: small
          expression: children.config.data.size() < context.limit
          message: too large
          reviewers: [platform]
      """;

  static final String GRAPH =
      """
      apiVersion: kro.run/v1alpha1
      kind: Graph
      metadata:
        name: site
      spec:
        nodes:
          - id: input
            def: {name: outer}
          - id: web
            graph:
              nodes:
                - id: input
                  def: {title: inner}
                - id: page
                  template:
                    apiVersion: v1
                    kind: ConfigMap
                    metadata:
                      name: ${input.title}
          - id: index
            template:
              apiVersion: v1
              kind: ConfigMap
              metadata:
                name: ${input.name}-${web.page.metadata.name}
      """;

  private Shop() {}

  static void writeTo(Path folder) throws IOException {
    Editor.write(folder, "definition.yaml", DEFINITION);
    Editor.write(folder, "instance.yaml", INSTANCE);
    Editor.write(folder, "shop.test.yaml", TEST);
    Editor.write(folder, "policy.yaml", POLICY);
  }

  /** Fails if the text does not have the part, which would leave a test checking nothing. */
  static String change(String text, String part, String replacement) {
    assertThat(text).contains(part);
    return text.replaceFirst(Pattern.quote(part), Matcher.quoteReplacement(replacement));
  }
}
