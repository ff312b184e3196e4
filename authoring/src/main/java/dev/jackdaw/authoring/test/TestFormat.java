package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.BundledFiles;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.Schema;

/** The keys of a {@code *.test.yaml} file. */
public final class TestFormat {
  public static final Schema SCHEMA =
      Schema.of(Yaml.parse(BundledFiles.text(TestFormat.class, "format.yaml")).getFirst());

  private TestFormat() {}
}
