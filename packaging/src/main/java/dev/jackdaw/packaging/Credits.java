package dev.jackdaw.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Writes an archive's SBOM and third-party notices, from Maven's list of its libraries. */
final class Credits {
  private static final Pattern NOTICE =
      Pattern.compile(
          "(?i)(META-INF/(resources/webjars/[^/]+/[^/]+/)?)?[^/]*(LICEN[CS]E|NOTICE)[^/]*");
  private static final String HEADING =
      """
      Jackdaw carries other people's work, under these terms.

      runtime/ is a trimmed OpenJDK, under GPL-2.0 with the Classpath exception: see runtime/legal/.
      Its root certificates are those of Mozilla's CA Certificate Program, under MPL-2.0.
      NOTICE credits the material in Jackdaw's own jars.
      These have the terms of BSD-3-Clause, and their jars do not name the holder of the copyright:
        protobuf-java: Copyright 2008 Google Inc.
        antlr4-runtime: Copyright (c) 2012-2022 The ANTLR Project
        re2j: Copyright (c) 2009 The Go Authors
      Logback, Copyright QOS.ch, is used unmodified under EPL-2.0, one of the two licences that it offers.
      Its source is at https://github.com/qos-ch/logback.
      The Eclipse Layout Kernel and Xtext's xbase.lib are used unmodified under EPL-2.0, and EMF under EPL-1.0.
      Their sources are at https://github.com/eclipse-elk/elk, https://github.com/eclipse-xtext/xtext
      and https://github.com/eclipse-emf/org.eclipse.emf.
      Eclipse LSP4J is used unmodified under EPL-2.0. Its source is at https://github.com/eclipse-lsp4j/lsp4j.

      The libraries in app/lib/ follow, and then the texts of their licences and notices.

      """;

  private final Path archive;
  private final StringBuilder index = new StringBuilder(HEADING);

  /** Many libraries carry the same text. */
  private final Map<String, List<String>> librariesByText = new LinkedHashMap<>();

  private Credits(Path archive) {
    this.archive = archive;
  }

  /** Takes Maven's CycloneDX file and the archive's folder. Runs on the JDK that was trimmed. */
  public static void main(String[] arguments) throws IOException {
    var json = new JsonMapper();
    JsonNode bom = json.readTree(Path.of(arguments[0]));
    Path archive = Path.of(arguments[1]);

    var credits = new Credits(archive);
    for (JsonNode library : thirdParties(bom)) {
      credits.add(library);
    }
    Files.writeString(archive.resolve("THIRD-PARTY-NOTICES.txt"), credits.notices());

    bom.findValues("license").forEach(licence -> licence.asObject().remove("text"));
    describeRuntime(bom.withArrayProperty("components").addObject());
    json.writerWithDefaultPrettyPrinter().writeValue(archive.resolve("sbom.cdx.json"), bom);
  }

  private static List<JsonNode> thirdParties(JsonNode bom) {
    return bom.path("components")
        .valueStream()
        .filter(library -> !library.path("group").asString().equals("dev.jackdaw"))
        .sorted(Comparator.comparing(library -> library.path("purl").asString()))
        .toList();
  }

  private void add(JsonNode library) throws IOException {
    String jar =
        library.path("name").asString() + "-" + library.path("version").asString() + ".jar";
    List<String> terms = new ArrayList<>();
    for (JsonNode choice : library.path("licenses")) {
      JsonNode licence = choice.path("license");
      terms.add(
          licence
              .path("id")
              .asString(licence.path("name").asString(choice.path("expression").asString())));
      if (licence.has("text")) {
        credit(jar, Base64.getDecoder().decode(licence.at("/text/content").asString()));
      }
    }
    if (terms.isEmpty()) {
      throw new IllegalStateException(jar + " names no licence, so it cannot be shipped.");
    }
    index.append(
        "%s (%s): %s%n".formatted(jar, library.path("group").asString(), String.join(", ", terms)));
    addNoticesIn(jar);
  }

  private void addNoticesIn(String jar) throws IOException {
    try (var zip = new ZipFile(archive.resolve("app/lib").resolve(jar).toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        if (NOTICE.matcher(entry.getName()).matches()) {
          try (InputStream text = requireNonNull(zip.getInputStream(entry))) {
            credit(jar, text.readAllBytes());
          }
        }
      }
    }
  }

  private void credit(String jar, byte[] text) {
    librariesByText
        .computeIfAbsent(new String(text, UTF_8).strip(), _ -> new ArrayList<>())
        .add(jar);
  }

  private String notices() {
    var notices = new StringBuilder(index);
    librariesByText.forEach(
        (text, jars) ->
            notices.append(
                "%n%s%nFor %s%n%n%s%n".formatted("=".repeat(80), String.join(", ", jars), text)));
    return notices.toString();
  }

  private static void describeRuntime(ObjectNode component) {
    String version = Runtime.version().toString();
    component
        .put("type", "platform")
        .put("bom-ref", "runtime")
        .put("publisher", System.getProperty("java.vendor"))
        .put("name", "openjdk")
        .put("version", version)
        .put("purl", "pkg:generic/openjdk@" + version.replace("+", "%2B"))
        .putArray("licenses")
        .addObject()
        .put("expression", "GPL-2.0-only WITH Classpath-exception-2.0");
  }
}
