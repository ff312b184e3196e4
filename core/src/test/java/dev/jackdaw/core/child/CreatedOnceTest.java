package dev.jackdaw.core.child;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.child.CreatedOnce.State;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.plan.Progress;
import dev.jackdaw.core.prune.GivenUp;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.schema.ResourceType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class CreatedOnceTest {
  private static final ResourceType JOB =
      new ResourceType(ApiKind.of("batch/v1", "Job"), "jobs", true);

  @Test
  void aFullRecordIsReadWholeAndDropsTheLineThatWasWantedLongestAgo() {
    CreatedOnce record =
        read(
            "u",
            IntStream.rangeClosed(100, 600)
                .mapToObj(i -> "ready Job.batch shop/m" + i)
                .collect(joining("\n")));
    assertThat(record.keeping(Set.of(job("m100").identity())).states()).hasSize(501);

    for (String name : List.of("m100", "a", "b")) {
      ObjectRef.Identity wanted = job(name).identity();
      record = record.with(Map.of(wanted, Progress.COMPLETED)).keeping(Set.of(wanted));
      record = read("u", record.toAnnotation(instance("")).orElseThrow().split("\n", 2)[1]);
    }
    assertThat(record.states())
        .hasSize(501)
        .containsKeys("Job.batch shop/m100", "Job.batch shop/a", "Job.batch shop/m600")
        .doesNotContainKeys("Job.batch shop/m101", "Job.batch shop/m102");
  }

  @Test
  void ofTheJobsThatAnEditGivesUpOnlyACompletedOneWithASuccessorIsRemembered() {
    CreatedOnce record =
        read("u", "ready Job.batch shop/a\nready Job.batch shop/b\ncreated Job.batch shop/c");
    List<GivenUp> edit =
        List.of(
            new GivenUp(job("a"), true), new GivenUp(job("b"), false), new GivenUp(job("c"), true));
    assertThat(record.without(edit).states()).containsOnlyKeys("Job.batch shop/a");
  }

  @Test
  void aRetryIsUsedUpByANewJobButNotByAStaleOneAndDoesNotSurviveARestore() {
    CreatedOnce record = read("u", "ready Job.batch shop/a").retrying(List.of(job("a")));
    assertThat(record.with(Map.of(job("a").identity(), Progress.COMPLETED)).states().values())
        .containsExactly(State.RETRY);
    assertThat(record.withCreated(List.of(job("a"))).states().values())
        .containsExactly(State.CREATED);
    assertThat(read("earlier", "retry Job.batch shop/a\nready Job.batch shop/b").states().values())
        .containsExactly(State.UNKNOWN, State.READY);
  }

  @Test
  void aJobThatWasReadyAndThenFailedHasNotCompletedUnlessAUserSaysSo() {
    CreatedOnce record =
        read("u", "ready Job.batch shop/a\ndone Job.batch shop/b")
            .with(
                Map.of(job("a").identity(), Progress.FAILED, job("b").identity(), Progress.FAILED));
    assertThat(record.states().values()).containsExactly(State.CREATED, State.DONE);
  }

  private static ObjectRef job(String name) {
    return new ObjectRef(JOB, "shop", name);
  }

  private static CreatedOnce read(String uid, String lines) {
    return CreatedOnce.on(instance("instance " + uid + "\n" + lines));
  }

  private static Metadata instance(String record) {
    ObjectNode metadata = Json.object().put("uid", "u").put("namespace", "shop");
    metadata.putObject("annotations").put(CreatedOnce.KEY, record);
    return new Metadata(metadata);
  }
}
