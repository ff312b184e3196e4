package dev.jackdaw.core.document;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** What one file holds, read as kubectl reads it. A broken document does not hide the others. */
public record ParsedFile(List<Document> documents, List<Unreadable> problems) {
  private static final String SEPARATOR = "---";
  private static final Pattern AFTER_SEPARATOR = Pattern.compile("(?s)\\s*+(#.*)?");

  /**
   * Reads the stream up to the limit on a file's size. If {@code wanted} rejects the text, nothing
   * is parsed and the result is empty.
   */
  public static ParsedFile of(String name, InputStream stream, Predicate<String> wanted)
      throws IOException {
    try {
      Optional<String> text = textOf(stream);
      if (text.isEmpty()) {
        return refused(
            name,
            Unreadable.Reason.PAST_LIMIT,
            "the file is past the limit of %d MiB".formatted(ReadLimits.MAX_FILE_MIB));
      }
      return wanted.test(text.get())
          ? of(new Source(name, text.get()))
          : new ParsedFile(List.of(), List.of());
    } catch (CharacterCodingException e) {
      return refused(name, Unreadable.Reason.MALFORMED, "the file is not UTF-8 text");
    }
  }

  /** Empty if it is past the limit on a file's size. */
  public static Optional<String> textOf(InputStream stream) throws IOException {
    byte[] bytes = stream.readNBytes(ReadLimits.MAX_FILE_BYTES + 1);
    if (bytes.length > ReadLimits.MAX_FILE_BYTES) {
      return Optional.empty();
    }
    try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      return Optional.of(reader.readAllAsString());
    }
  }

  /** A new text for a file, with the encoding and any byte order mark that the file has. */
  public static byte[] encodeLike(byte[] file, Source read, String text) throws IOException {
    try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(file))) {
      if (!reader.readAllAsString().equals(read.text())) {
        throw new IOException("it has changed since it was read");
      }
      int mark = file.length - read.text().getBytes(reader.getEncoding()).length;
      return Bytes.concat(Arrays.copyOf(file, mark), text.getBytes(reader.getEncoding()));
    }
  }

  public static ParsedFile of(Source source) {
    try {
      if (!source.text().stripLeading().startsWith("{")) {
        return ofYaml(source);
      }
      return JsonReader.read(source)
          .map(documents -> new ParsedFile(documents, List.of()))
          .orElseGet(() -> ofYaml(source));
    } catch (ReadFailure failure) {
      return new ParsedFile(List.of(), List.of(failure.in(source)));
    }
  }

  /** kubectl cuts the text at each {@code ---} after a line feed, and only then parses. */
  private static ParsedFile ofYaml(Source source) {
    String text = source.text();
    var documents = new ArrayList<Document>();
    var problems = new ArrayList<Unreadable>();
    var limits = new ReadLimits();
    for (int line = 1; line <= source.lineCount() && !limits.isExceeded(); ) {
      int first = line++;
      while (line <= source.lineCount()
          && !text.startsWith("\n" + SEPARATOR, source.startOf(line) - 1)) {
        line++;
      }
      int start = source.startOf(first);
      int end = line <= source.lineCount() ? source.startOf(line) : text.length();
      try {
        limits.countDocument(start);
        if (text.startsWith(SEPARATOR, start)) {
          start = pastSeparator(source, first);
        }
        new YamlReader(text.substring(start, end), start, limits)
            .read()
            .ifPresent(top -> documents.add(new Document(source, top)));
      } catch (ReadFailure failure) {
        problems.add(failure.in(source));
      }
    }
    return new ParsedFile(List.copyOf(documents), List.copyOf(problems));
  }

  private static int pastSeparator(Source source, int line) {
    int rest = source.startOf(line) + SEPARATOR.length();
    int end = source.endOf(line);
    if (!AFTER_SEPARATOR.matcher(source.text()).region(rest, end).matches()) {
      throw ReadFailure.malformed("only a comment may follow `---` on its line", rest, end);
    }
    return end;
  }

  private static ParsedFile refused(String name, Unreadable.Reason reason, String message) {
    var problem = new Unreadable(reason, Span.startOf(new Source(name, "")), message);
    return new ParsedFile(List.of(), List.of(problem));
  }
}
