package dev.jackdaw.controller.webhook;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Holds the body of a request or a response. An API server sends a whole list in one request, so a
 * large body goes to a temporary file, which has no name once it is open.
 */
final class Spool extends OutputStream {
  private static final int IN_MEMORY = 64 << 10;

  private final AtomicLong diskLeft;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream(4096);
  private @Nullable FileChannel file;
  private long onDisk;

  /** Takes the bytes of disk that all spools have left between them. */
  Spool(AtomicLong diskLeft) {
    this.diskLeft = diskLeft;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (buffer.size() == IN_MEMORY) {
        spill();
      }
      int part = Math.min(length - done, IN_MEMORY - buffer.size());
      buffer.write(bytes, offset + done, part);
      done += part;
    }
  }

  long size() {
    return onDisk + buffer.size();
  }

  boolean isSmall() {
    return file == null;
  }

  /** Reads from the start, after the last write. The stream must not be closed. */
  InputStream read() throws IOException {
    return isSmall()
        ? new ByteArrayInputStream(buffer.toByteArray())
        : Channels.newInputStream(spill().position(0));
  }

  private FileChannel spill() throws IOException {
    onDisk += buffer.size();
    if (diskLeft.addAndGet(-buffer.size()) < 0) {
      throw new RefusedReview(503, "the requests in progress are too large; list in pages");
    }
    if (file == null) {
      file = FileChannel.open(Files.createTempFile("review", ""), READ, WRITE, DELETE_ON_CLOSE);
    }
    for (ByteBuffer rest = ByteBuffer.wrap(buffer.toByteArray()); rest.hasRemaining(); ) {
      file.write(rest);
    }
    buffer.reset();
    return file;
  }

  @Override
  public void close() throws IOException {
    diskLeft.addAndGet(onDisk);
    onDisk = 0;
    if (file != null) {
      file.close();
    }
  }
}
