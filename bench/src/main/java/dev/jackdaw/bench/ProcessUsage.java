package dev.jackdaw.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a process has used so far, as Linux accounts for it. */
record ProcessUsage(double cpuSeconds, double peakMegabytes, double residentMegabytes) {
  static ProcessUsage of(ProcessHandle process) {
    try {
      List<String> status =
          Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status"));
      return new ProcessUsage(
          process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9,
          megabytes(status, "VmHWM:"),
          megabytes(status, "VmRSS:"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double megabytes(List<String> status, String field) {
    String line = status.stream().filter(one -> one.startsWith(field)).findFirst().orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
  }

  /** The live heap of a JVM. Measuring it forces a full garbage collection. */
  static double liveMegabytes(ProcessHandle process) {
    String jcmd = Path.of(Contender.property("java.home"), "bin", "jcmd").toString();
    var command = new ProcessBuilder(jcmd, String.valueOf(process.pid()), "GC.class_histogram");
    try (BufferedReader histogram = command.start().inputReader()) {
      String total = histogram.readAllLines().getLast();
      return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1)) / 1e6;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
