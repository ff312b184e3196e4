package dev.jackdaw.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Starts {@code jackdaw lsp}, and talks to it as an editor with one open file does. */
final class LspClient implements AutoCloseable {
  private final Process process;
  private final Path log;
  private String uri = "";
  private int version;
  private int diagnosedVersion;
  private int requests;

  LspClient(Path folder, Path log) throws IOException {
    this.log = log;
    process =
        new ProcessBuilder(Contender.root().resolve("jackdaw").toString(), "lsp")
            .redirectError(log.toFile())
            .start();
    ObjectNode params = Json.object().put("rootUri", folder.toUri().toString());
    params.putObject("capabilities");
    var _ = request("initialize", params);
    send(message("initialized", Json.object()));
  }

  void open(Path file, String text) throws IOException {
    uri = file.toUri().toString();
    ObjectNode params = aboutFile();
    params
        .withObjectProperty("textDocument")
        .put("languageId", "yaml")
        .put("version", ++version)
        .put("text", text);
    send(message("textDocument/didOpen", params));
  }

  void change(String text) throws IOException {
    ObjectNode params = aboutFile();
    params.withObjectProperty("textDocument").put("version", ++version);
    params.putArray("contentChanges").addObject().put("text", text);
    send(message("textDocument/didChange", params));
  }

  void closeFile() throws IOException {
    send(message("textDocument/didClose", aboutFile()));
  }

  /** At the end of this beginning of the file. */
  JsonNode complete(String before) throws IOException {
    ObjectNode params = aboutFile();
    params
        .putObject("position")
        .put("line", before.lines().count() - 1)
        .put("character", before.length() - before.lastIndexOf('\n') - 1);
    return request("textDocument/completion", params);
  }

  /** Those of the latest text. */
  void awaitDiagnostics() throws IOException {
    while (diagnosedVersion != version) {
      var _ = receive();
    }
  }

  private ObjectNode aboutFile() {
    return Json.object().set("textDocument", Json.object().put("uri", uri));
  }

  private static ObjectNode message(String method, JsonNode params) {
    return Json.object().put("jsonrpc", "2.0").put("method", method).set("params", params);
  }

  private JsonNode request(String method, JsonNode params) throws IOException {
    send(message(method, params).put("id", ++requests));
    JsonNode answer = receive();
    while (answer.path("id").intValue(0) != requests) {
      answer = receive();
    }
    return answer.path("result");
  }

  private void send(JsonNode message) throws IOException {
    byte[] body = message.toString().getBytes(UTF_8);
    OutputStream out = process.getOutputStream();
    out.write("Content-Length: %d\r\n\r\n".formatted(body.length).getBytes(UTF_8));
    out.write(body);
    out.flush();
  }

  private JsonNode receive() throws IOException {
    InputStream in = process.getInputStream();
    var header = new StringBuilder();
    while (header.indexOf("\r\n\r\n") < 0) {
      int next = in.read();
      if (next < 0) {
        throw new IOException("the server has ended: see " + log);
      }
      header.append((char) next);
    }
    int length = Integer.parseInt(header.toString().replace("Content-Length:", "").strip());
    JsonNode message = Json.parse(new String(in.readNBytes(length), UTF_8));
    String method = Json.text(message.path("method"));
    if (message.has("error") || method.equals("window/showMessage")) {
      throw new IOException("the server has failed: " + message);
    }
    diagnosedVersion = message.at("/params/version").intValue(diagnosedVersion);
    return message;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    var _ = process.onExit().join();
  }
}
