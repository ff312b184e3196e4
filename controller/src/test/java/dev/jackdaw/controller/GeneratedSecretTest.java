package dev.jackdaw.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.child.CreatedOnce;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.plan.RotationRequest;
import dev.jackdaw.core.schema.ObjectRef;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.node.ObjectNode;

@Tag("cluster")
class GeneratedSecretTest {
  @RegisterExtension final TestBed bed = new TestBed();

  private static final String GENERATE =
      "generate: {password: {}, key: {length: 64, characters: a-f0-9}}";
  private static final String DATABASE =
      """
      schema: {spec: {note: string | default=one}}
      resources:
        - id: login
          %s
          template: {apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {note: "${schema.spec.note}"}}
        - id: reader
          template:
            apiVersion: v1
            kind: Secret
            metadata: {name: reader}
            stringData: {note: "${schema.spec.note}"}
            data: {copy: "${login.data.password}"}
      """
          .formatted(GENERATE);

  private final ObjectRef db = bed.ref(TestBed.SECRET, "db");
  private final ObjectRef reader = bed.ref(TestBed.SECRET, "reader");
  private final ObjectRef demo = bed.ref(bed.kind, "demo");
  private int edits;
  private String password;

  @BeforeEach
  void converge() {
    bed.define(DATABASE);
    bed.awaitReady(bed.instance("demo", "{}"));
    password = value("password");
  }

  private String value(String key) {
    return decode(db, key);
  }

  private String decode(ObjectRef secret, String key) {
    return new String(
        Base64.getDecoder().decode(Json.text(bed.get(secret).at("/data/" + key))), UTF_8);
  }

  /** The password after a further edit has gone through both Secrets. */
  private String settled() {
    String note = "edit" + ++edits;
    bed.awaitReady(bed.instance("demo", "note: " + note));
    assertThat(value("note")).isEqualTo(note);
    assertThat(decode(reader, "copy")).isEqualTo(value("password"));
    return value("password");
  }

  private String rotate(String request) {
    bed.annotate(demo, RotationRequest.ANNOTATION, request);
    return settled();
  }

  @Test
  void aValueOutlastsEditsRestartsAndRevisionsAndIsRotatedOnceForEachRequest() {
    String key = value("key");
    assertThat(password).matches("[a-zA-Z0-9]{32}");
    assertThat(key).matches("[a-f0-9]{64}");
    assertThat(settled()).isEqualTo(password);
    String version = bed.metadata(db).resourceVersion();
    bed.restart();
    bed.annotate(demo, RotationRequest.ANNOTATION, "bd=1");
    bed.awaitCondition(
        demo, "ResourcesReady", "True", "names \"bd\", which this instance does not");
    assertThat(bed.metadata(db).resourceVersion()).isEqualTo(version);

    bed.define(DATABASE.replace(GENERATE, ""));
    assertThat(settled()).isEqualTo(password);
    bed.define(DATABASE.replace("login", "auth"));
    bed.await(db, "metadata: {labels: {kro.run/node-id: auth}}");
    assertThat(settled()).isEqualTo(password);

    String second = rotate("db/password=1");
    assertThat(second).isNotEqualTo(password);
    String third = rotate("db/password=2");
    assertThat(third).isNotIn(password, second);
    assertThat(rotate("db/password=1")).as("a revert").isEqualTo(third);
    bed.stop();
    bed.replace(demo, "{metadata: {annotations: {jackdaw.dev/rotate: db/password=2}}, spec: {}}");
    bed.restart();
    assertThat(settled()).isEqualTo(third);
    assertThat(value("key")).isEqualTo(key);
    assertThat(bed.get(demo).toString()).doesNotContain(third, key);

    ObjectNode backup = bed.get(db).retain("data", "metadata");
    backup.withObjectProperty("metadata").retain("annotations");
    assertThat(rotate("db/password=3")).isNotEqualTo(third);
    bed.patch(db, backup.toString());
    assertThat(settled()).as("a backup that is written over the Secret").isEqualTo(third);
    assertThat(rotate("db/password=4")).isNotEqualTo(third);

    // The write is decided on a value that a person then changes.
    bed.restartBehindGateway();
    bed.beforeWrite(
        db, "edit" + (edits + 1), () -> bed.patch(db, "stringData: {password: by-hand}"));
    assertThat(settled()).isEqualTo("by-hand");
  }

  @ParameterizedTest
  @EnumSource
  void anInstanceThatIsRestoredFirstWaitsForItsSecretAndRotatesNothing(Backup.Tool tool) {
    Backup secret = Backup.of(bed, db);
    assertThat(rotate("db=1")).isNotEqualTo(password);
    Backup instance = Backup.of(bed, demo);
    instance.destroy(db, reader);
    instance.restore(tool);
    bed.restart();
    bed.awaitCondition(demo, "Ready", "False", db + " has been deleted");
    secret.restore(tool);
    assertThat(settled()).isEqualTo(password);
    assertThat(rotate("db=2")).isNotEqualTo(password);
  }

  @Test
  void anInstanceFromGitWaitsForTheSecretIfOtherChildrenWereRestored() {
    Backup secret = Backup.of(bed, db);
    Backup others = Backup.of(bed, reader);
    others.destroy(demo, db);
    others.restore(Backup.Tool.KUBECTL);
    bed.restart();
    bed.instance("demo", "{}");
    bed.awaitCondition(demo, "Ready", "False", "may have been generated before");
    secret.restore(Backup.Tool.KUBECTL);
    assertThat(settled()).isEqualTo(password);
  }

  @Test
  void aLostValueIsReportedAndMadeAgainOnlyWhenAsked() {
    bed.patch(db, "data: {password: null}");
    bed.awaitCondition(demo, "Ready", "False", "has lost its generated key \"password\"");
    bed.delete(db);
    bed.awaitCondition(demo, "Ready", "False", db + " has been deleted", "jackdaw retry");
    assertThat(decode(reader, "copy")).isEqualTo(password);

    bed.put(db, "stringData: {password: from-the-vault, key: from-the-vault}");
    bed.awaitCondition(demo, "Ready", "False", "Adopting it would overwrite no field");
    bed.annotate(db, ApplySetLabels.ADOPTABLE, "true");
    assertThat(settled()).isEqualTo("from-the-vault");

    bed.delete(db);
    bed.awaitCondition(demo, "Ready", "False", "has been deleted");
    CreatedOnce retry = CreatedOnce.on(bed.metadata(demo)).retrying(List.of(db));
    bed.annotate(demo, CreatedOnce.KEY, retry.toAnnotation(bed.metadata(demo)).orElseThrow());
    assertThat(settled()).matches("\\w{32}").isNotEqualTo(password);
    bed.delete(db);
    bed.awaitCondition(demo, "Ready", "False", "has been deleted");
  }

  @Test
  void aValueWhoseCreationWasNeverRecordedIsKeptAndADeletedReferenceIsNamed() {
    bed.delete(demo);
    bed.awaitGone(demo);
    ObjectRef vault = bed.ref(TestBed.SECRET, "vault");
    bed.create(vault);
    bed.define(
        DATABASE
            + "  - {id: vault, externalRef: {apiVersion: v1, kind: Secret, metadata: {name: vault}}}");
    bed.stopWritingOnceCreated(db);
    bed.instance("demo", "{}");
    bed.await(db, "{}");
    String first = value("password");
    bed.restart();
    assertThat(settled()).isEqualTo(first);
    assertThat(bed.metadata(db).finalizers()).isEmpty();

    bed.delete(vault);
    bed.awaitCondition(demo, "Ready", "False", vault + " not found");
  }
}
