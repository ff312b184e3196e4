package dev.jackdaw.core.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class YamlEditorTest {
  private static final Map<FieldPath, FieldPath> MOVE =
      Map.of(FieldPath.of("spec", "scale", "m"), FieldPath.of("spec", "size"));

  @Test
  void aMovedFieldKeepsItsPlaceItsCommentsAndTheIndentation() {
    assertThat(
            edit(
                "spec:\r\n    a: 0x10\r\n\r\n    # why\r\n    size: 3 # é\r\n    b: 'x'",
                "spec: {b: x, a: 16, scale: {m: 3}}"))
        .contains(
            "spec:\r\n    a: 0x10\r\n\r\n    scale:\r\n        # why\r\n        m: 3 # é\r\n    b: 'x'");
  }

  @Test
  void aFieldThatGoesStaysAsACommentOnlyIfItHadOne() {
    assertThat(edit("a: 1\n# why\nb:\n  c: 2\nd: 3\ne: 4 # last\n# end\n", "a: 1"))
        .contains("a: 1\n# why\n# b:\n#   c: 2\n# e: 4 # last\n# end\n");
  }

  @Test
  void anItemKeepsItsDashWhenItsFirstFieldGoes() {
    assertThat(edit("l:\n- a: 1\n  # two\n  b: 2\n-\n  a: 3\n- x\n", "l: [{b: 2}, {a: 4}, z]"))
        .contains("l:\n  # two\n- b: 2\n-\n  a: 4\n- z\n");
  }

  @Test
  void aHashInAStringIsNoComment() {
    assertThat(edit("a: | # real\n  # text\nb: \"x # y\"\nc:\n- 1 # one\n", "{a: 1, b: [2], c: 3}"))
        .contains("# real\na: 1\nb:\n- 2\n# one\nc: 3\n");
  }

  @Test
  void jsonStaysJsonAndBracketsKeepTheirComments() {
    assertThat(
            edit(
                "{\n  \"spec\": {\n    \"size\": 3,\n    \"a\": \"b\"\n  }\n}\n",
                "spec: {a: c, scale: {m: 3}}"))
        .contains("{\n  \"spec\": {\n    \"scale\": {\"m\": 3},\n    \"a\": \"c\"\n  }\n}\n");
    assertThat(edit("spec: {\n  a: 1, # gone\n  b: 2\n}\n", "spec: {b: 2}"))
        .contains("# gone\nspec: {\n  b: 2\n}\n");
  }

  @Test
  void anAliasStaysUnlessTheEditWouldReachIt() {
    assertThat(edit("a: &x {k: 1}\nb: *x\nc: 1\n", "{a: {k: 1}, b: {k: 1}, c: 2}"))
        .contains("a: &x {k: 1}\nb: *x\nc: 2\n");
    assertThat(edit("a: &x {k: 1}\nb: *x\n", "{a: {k: 1}, b: {k: 2}}"))
        .contains("a: &x {k: 1}\nb:\n  k: 2\n");
    assertThat(edit("a: &x {k: 1}\nb:\n  <<: *x\n  j: 1 # own\n", "{a: {k: 1}, b: {k: 1, j: 2}}"))
        .contains("a: &x {k: 1}\n# own\nb:\n  k: 1\n  j: 2\n");
    assertThat(edit("a: &x 1\nb: *x\n", "{a: 2, b: 1}")).isEmpty();
  }

  private static Optional<String> edit(String text, String wanted) {
    var source = new Source("a.yaml", text);
    Document document = ParsedFile.of(source).documents().getFirst();
    return YamlEditor.rewrite(
        source, List.of(new YamlEditor.Edit(document, Yaml.parse(wanted).getFirst(), MOVE)));
  }
}
