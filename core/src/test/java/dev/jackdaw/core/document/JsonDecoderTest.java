package dev.jackdaw.core.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class JsonDecoderTest {
  @Test
  void eachItemOfAListIsHandedOverOnceThoughAKeyIsLongOrAValueDeep() {
    byte[] page =
        """
        {"kind": "List", "items": [{"a": 1}, {"%s": 2}, {"b": %s}], "metadata": {"continue": "c"}}
        """
            .formatted("k".repeat(5000), "[".repeat(600) + "]".repeat(600))
            .getBytes(UTF_8);
    var whole = (ObjectNode) Json.parse(page);
    var items = new ArrayList<JsonNode>();

    ObjectNode rest = JsonDecoder.decodeList(page, items::add);

    assertThat(items).hasSize(3).containsExactlyElementsOf(whole.remove("items"));
    assertThat(rest).isEqualTo(whole);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "[]", "<html>", "{\"items\": [{}", "{\"items\": [{}]", "{\"items\": []} {}"})
  void whatIsNotOneWholeListIsRefused(String text) {
    assertThatThrownBy(() -> JsonDecoder.decodeList(text.getBytes(UTF_8), _ -> {}))
        .isInstanceOf(JacksonException.class);
  }
}
