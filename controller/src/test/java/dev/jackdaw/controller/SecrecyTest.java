package dev.jackdaw.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.controller.telemetry.Endpoint;
import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.controller.telemetry.Logs;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.kube.rest.ListOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each test steers a Secret's value at a message, and then looks wherever a message can go. */
@Tag("cluster")
class SecrecyTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String VALUE = "zebra-quokka-axolotl";
  private static final String LOGIN =
      "{id: login, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: login}}}";

  private final ByteArrayOutputStream log = new ByteArrayOutputStream();

  @BeforeEach
  void listen() {
    Logs.sendTo(log, LogSettings.DEFAULTS);
    bed.warnOfWaitsPromptly();
    bed.restartWithOptionsOn();
    bed.put(bed.ref(TestBed.SECRET, "login"), "stringData: {password: %s}".formatted(VALUE));
  }

  @AfterEach
  void stopListening() {
    Logs.sendTo(System.err, LogSettings.DEFAULTS);
  }

  @Test
  void inEvaluationErrors() throws IOException {
    bed.define(
        """
        schema:
          status:
            number: ${int(string(login.data.password))}
            time: ${string(timestamp(string(login.data.password)))}
            json: ${string(json.unmarshal(string(login.data.password)))}
            pattern: ${'a'.matches('(?P<' + string(login.data.password))}
            size: ${quantity(string(login.data.password)).asInteger()}
        resources:
          - %s
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {k: "${login.metadata.labels[string(login.data.password)]}"}}}
        """
            .formatted(LOGIN));

    assertSilent(
        "status.number",
        "status.time",
        "status.json",
        "status.pattern",
        "status.size",
        "data pending");
  }

  @Test
  void inTheServersEchoOfAPartOfTheValuePassedOnThroughAnotherObject() throws IOException {
    bed.define(
        """
        resources:
          - %s
          - {id: relay, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: relay}, data: {k: "${string(login.data.password).substring(3).upperAscii()}"}}}
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note, labels: {k: "${relay.data.k} !"}}}}
        """
            .formatted(LOGIN));

    assertSilent("422 Invalid (metadata.labels: FieldValueInvalid)");
  }

  @Test
  void inAPolicysEchoOfASecretThatIsRendered() throws IOException {
    bed.deny("secrets", "CREATE, UPDATE", "Forbidden", "'too weak: ' + string(object.data.k)");
    String secret =
        "{metadata: {name: made, labels: {checked: %s}}, stringData: {k: %s}}"
            .formatted(bed.namespace, VALUE);
    TestBed.eventually(
        () ->
            assertThatThrownBy(() -> bed.put(bed.ref(TestBed.SECRET, "probe"), secret))
                .hasMessageContaining("too weak: "));
    bed.define(
        "resources: [{id: made, template: {apiVersion: v1, kind: Secret, %s}]"
            .formatted(secret.substring(1)));

    assertSilent("403 Forbidden", "withheld");
  }

  @Test
  void inTheNameOfAReference() throws IOException {
    bed.define(
        """
        resources:
          - %s
          - {id: named, externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${string(login.data.password)}"}}}
        """
            .formatted(LOGIN));

    assertSilent("[redacted] not found");
  }

  @Test
  void inAnAuthorsCondition() throws IOException {
    bed.define(
        """
        schema:
          status:
            conditions:
              - "${runtime.newCondition({type: 'Ready', status: 'False', reason: string(login.data.password), message: 'tried ' + base64.encode(login.data.password)})}"
        resources: [%s]
        """
            .formatted(LOGIN));

    assertSilent("tried [redacted]");
  }

  @Test
  void anObjectThatOnlyNamesASecretGetsTheServersOwnWords() {
    bed.define(
        """
        resources:
          - %s
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note, labels: {k: "${login.metadata.name} !"}}}}
        """
            .formatted(LOGIN));

    bed.awaitCondition(bed.instance("demo", "{}"), "Ready", "False", "Invalid value: \"login !\"");
  }

  @Test
  void inAPolicysEchoOfAnObjectThatItWillNotLetGo() {
    bed.define(
        """
        resources:
          - %s
          - {id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: note, labels: {checked: %s}}, data: {k: "pg://${string(login.data.password)}"}}}
        """
            .formatted(LOGIN, bed.namespace));
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitReady(demo);
    bed.deny("configmaps", "DELETE", "Forbidden", "'in use: ' + oldObject.data.k");
    TestBed.eventually(
        () ->
            assertThat(
                    TestBed.SANDBOX
                        .kubectl(
                            "-n", bed.namespace, "delete", "configmap/note", "--dry-run=server")
                        .stderr())
                .contains(VALUE));

    bed.delete(demo);

    bed.awaitCondition(demo, "ResourcesReady", "Unknown", "deletion blocked", "withheld");
    assertThat(bed.get(demo) + log.toString(UTF_8)).doesNotContain(VALUE);
  }

  @Test
  void whatAnAuthorWroteOrAnInstanceGuessedIsNotMasked() {
    bed.patch(bed.ref(TestBed.SECRET, "login"), "stringData: {user: Database}");
    bed.define(
        """
        schema:
          spec: {guess: string}
          status:
            conditions:
              - "${runtime.newCondition({type: 'DatabaseReady', status: has(login.data.user) ? 'True' : 'False'})}"
              - "${runtime.newCondition({type: 'Echo', status: 'True', message: schema.spec.guess})}"
        resources: [%s]
        """
            .formatted(LOGIN));

    ObjectRef demo = bed.instance("demo", "guess: " + VALUE);

    bed.awaitCondition(demo, "DatabaseReady", "True");
    bed.awaitCondition(demo, "Echo", "True", VALUE);
  }

  private void assertSilent(String... expectedWords) throws IOException {
    ObjectRef demo = bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", expectedWords);
    ListOptions events =
        ListOptions.all(TestBed.type("v1", "Event", "events", true)).inNamespace(bed.namespace);
    TestBed.eventually(
        () ->
            assertThat(bed.list(events))
                .anyMatch(event -> event.path("reason").asString().equals("Ready"))
                .anyMatch(
                    event ->
                        event.path("reason").asString().matches("ReconcileFailed|StillWaiting")));
    String metrics;
    try (Endpoint endpoint =
            bed.metrics.serve(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        InputStream page =
            URI.create("http://127.0.0.1:" + endpoint.port() + "/metrics").toURL().openStream()) {
      metrics = new String(page.readAllBytes(), UTF_8);
    }
    bed.stop();

    assertThat(metrics).contains("name=\"demo\"");
    assertThat(log.toString(UTF_8)).contains(demo.toString());
    assertThat(
            String.join(
                "\n",
                bed.get(demo).toString(),
                bed.list(events).toString(),
                metrics,
                log.toString(UTF_8)))
        .doesNotContainIgnoringCase("quokka")
        .doesNotContain(Base64.getEncoder().encodeToString(VALUE.getBytes(UTF_8)));
  }
}
