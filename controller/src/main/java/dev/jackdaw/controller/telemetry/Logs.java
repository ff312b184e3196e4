package dev.jackdaw.controller.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** Configures Logback. At first, logs go to stderr with the default settings. */
public final class Logs extends ContextAwareBase implements Configurator {
  static final String OUR_LOGGERS = "dev.jackdaw";
  private static final String APPENDER = "zap";

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    install(context, System.err, LogSettings.DEFAULTS);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  public static void sendTo(OutputStream out, LogSettings settings) {
    install((LoggerContext) LoggerFactory.getILoggerFactory(), out, settings);
  }

  /** Appends to a file, which stays open for the life of the process. */
  public static void sendTo(Path file, LogSettings settings) throws IOException {
    sendTo(Files.newOutputStream(file, CREATE, APPEND), settings);
  }

  private static void install(LoggerContext context, OutputStream out, LogSettings settings) {
    var appender = new OutputStreamAppender<ILoggingEvent>();
    appender.setContext(context);
    appender.setName(APPENDER);
    appender.setEncoder(new ZapEncoder(settings));
    // A PrintStream hides a failed write, after which the appender would stop for good.
    appender.setOutputStream(new PrintStream(out, false, UTF_8));
    appender.start();

    Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAppender(APPENDER); // Stopping it would close stderr.
    root.addAppender(appender);
    Level level = settings.level().map(Level::convertAnSLF4JLevel).orElse(Level.OFF);
    context.getLogger(OUR_LOGGERS).setLevel(level);
    // Libraries are heard only from warnings up: below that they log tokens and request bodies.
    root.setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN);
  }
}
