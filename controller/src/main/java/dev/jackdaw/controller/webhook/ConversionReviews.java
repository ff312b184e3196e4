package dev.jackdaw.controller.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.node.ObjectNode;

/** Answers ConversionReviews one object at a time, so that no list is ever held in memory. */
final class ConversionReviews {
  /** An API server takes requests of up to 3 MiB, and adds managedFields and defaults. */
  private static final int LARGEST_OBJECT = 8 << 20;

  /**
   * A tree's memory goes by its brackets and commas more than by its bytes. By default, etcd stores
   * no object of more than 1.5 MiB.
   */
  private static final int MOST_PUNCTUATION = 2 << 20;

  /** For a review's UID, and for its {@code apiVersion}. */
  private static final int LONGEST_TEXT = 512;

  /** Turns are taken for each object, and apart by size, so that no write waits for a list. */
  private final Semaphore smallTurns = new Semaphore(4, true);

  private final Semaphore largeTurns = new Semaphore(1, true);

  /** Between its turns, a parser holds on to the longest text that it has just read. */
  private final Semaphore largeReviews = new Semaphore(8, true);

  /**
   * Writes the response, and returns how many objects it holds.
   *
   * @param convert takes an object and the {@code apiVersion} that is wanted
   */
  int answer(Spool request, BiFunction<ObjectNode, String, ObjectNode> convert, OutputStream out)
      throws IOException, InterruptedException {
    if (request.isSmall()) {
      return answer(request, convert, out, smallTurns);
    }
    largeReviews.acquire();
    try {
      return answer(request, convert, out, largeTurns);
    } finally {
      largeReviews.release();
    }
  }

  private static int answer(
      Spool request,
      BiFunction<ObjectNode, String, ObjectNode> convert,
      OutputStream out,
      Semaphore turns)
      throws IOException, InterruptedException {
    try {
      String uid = inTurn(turns, () -> textOf("uid", request));
      String apiVersion = inTurn(turns, () -> textOf("desiredAPIVersion", request));
      out.write(opening(uid));
      var in = new LimitedInput(request.read());
      int count = 0;
      try (JsonParser parser =
          inTurn(turns, () -> parserAt("objects", JsonToken.START_ARRAY, in))) {
        for (; parser.nextToken() == JsonToken.START_OBJECT; count++) {
          in.renew();
          if (count > 0) {
            out.write(',');
          }
          Step<byte[]> next =
              () ->
                  DeepValues.write(convert.apply((ObjectNode) DeepValues.read(parser), apiVersion));
          out.write(inTurn(turns, next));
        }
        if (parser.currentToken() != JsonToken.END_ARRAY) {
          throw notAReview();
        }
      }
      out.write("]}}".getBytes(UTF_8));
      return count;
    } catch (StreamReadException | StreamConstraintsException _) {
      throw notAReview(); // The parser's own message may quote an object.
    }
  }

  private interface Step<T> {
    T take() throws IOException;
  }

  private static <T> T inTurn(Semaphore turns, Step<T> step)
      throws IOException, InterruptedException {
    turns.acquire();
    try {
      return step.take();
    } finally {
      turns.release();
    }
  }

  private static byte[] opening(String uid) {
    return """
        {"apiVersion":"apiextensions.k8s.io/v1","kind":"ConversionReview",\
        "response":{"uid":%s,"result":{"status":"Success"},"convertedObjects":[\
        """
        .formatted(Json.NODES.stringNode(uid))
        .getBytes(UTF_8);
  }

  private static String textOf(String field, Spool request) throws IOException {
    try (JsonParser parser =
        parserAt(field, JsonToken.VALUE_STRING, new LimitedInput(request.read()))) {
      if (parser.getStringLength() > LONGEST_TEXT) {
        throw notAReview();
      }
      return parser.getString();
    }
  }

  /** A parser that stands at the value of this field of the review's {@code request}. */
  private static JsonParser parserAt(String field, JsonToken expected, InputStream in) {
    JsonParser parser = DeepValues.JSON.createParser(ObjectReadContext.empty(), in);
    parser.nextToken();
    enter(parser, "request");
    enter(parser, field);
    if (parser.currentToken() != expected) {
      throw notAReview();
    }
    return parser;
  }

  private static void enter(JsonParser parser, String field) {
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      boolean isWanted = field.equals(parser.currentName());
      parser.nextToken();
      if (isWanted) {
        return;
      }
      parser.skipChildren();
    }
    throw notAReview();
  }

  private static RefusedReview notAReview() {
    return new RefusedReview(400, "the request is not a ConversionReview");
  }

  /** Fails before a parser has built a tree that is too large. */
  private static final class LimitedInput extends FilterInputStream {
    private long left = LARGEST_OBJECT;
    private long punctuationLeft = MOST_PUNCTUATION;

    LimitedInput(InputStream in) {
      super(in);
    }

    void renew() {
      left = LARGEST_OBJECT;
      punctuationLeft = MOST_PUNCTUATION;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (left < 0 || punctuationLeft < 0) {
        throw new RefusedReview(413, "an object is larger than an API server can store");
      }
      int count = super.read(bytes, offset, length);
      left -= count;
      for (int i = offset; i < offset + count; i++) {
        switch (bytes[i]) {
          case '{', '}', '[', ']', ',', ':' -> punctuationLeft--;
          default -> {}
        }
      }
      return count;
    }
  }
}
