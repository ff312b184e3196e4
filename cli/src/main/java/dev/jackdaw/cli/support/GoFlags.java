package dev.jackdaw.cli.support;

import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.Durations;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/**
 * Lets a command be called as a Go program is: one dash or two, a boolean's value only after {@code
 * =}, and the last of a repeated flag winning. It rewrites each flag as {@code --name=value}.
 */
public final class GoFlags implements IParameterPreprocessor {
  private static final Pattern FLAG = Pattern.compile("--?([^=]+)(?:=(.*))?", Pattern.DOTALL);

  @Override
  public boolean preprocess(
      Stack<String> arguments,
      CommandSpec command,
      @Nullable ArgSpec unused,
      Map<String, Object> info) {
    command.parser().overwrittenOptionsAllowed(true).posixClusteredShortOptionsAllowed(false);
    List<String> rewritten = new ArrayList<>();
    while (!arguments.isEmpty()) {
      String argument = arguments.pop();
      Matcher flag = FLAG.matcher(argument);
      OptionSpec option = flag.matches() ? command.optionsMap().get("--" + flag.group(1)) : null;
      if (option == null) {
        rewritten.add(argument);
        continue;
      }
      String value = flag.group(2);
      if (option.type() == boolean.class && option.arity().max() > 0) {
        value = value == null ? "true" : bool(value).map(String::valueOf).orElse(value);
      } else if (value == null && option.arity().min() > 0 && !arguments.isEmpty()) {
        value = arguments.pop();
      }
      rewritten.add("--" + flag.group(1) + (value == null ? "" : "=" + value));
    }
    arguments.addAll(rewritten.reversed());
    return false;
  }

  public static Optional<Boolean> bool(String text) {
    return switch (text) {
      case "1", "t", "T", "true", "TRUE", "True" -> Optional.of(true);
      case "0", "f", "F", "false", "FALSE", "False" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  /** Such as {@code 1m30s} or {@code 0.5s}. */
  public static Duration duration(String text) {
    try {
      return Durations.parse(text, new Budget(Long.MAX_VALUE));
    } catch (CelFailure _) {
      throw new TypeConversionException(
          "'%s' is not a duration such as 200ms, 3s or 1m30s".formatted(text));
    }
  }

  /** {@code host:port}, or {@code :port} for every interface. Empty for {@code 0} or nothing. */
  public static Optional<InetSocketAddress> address(String flag, String text) {
    if (text.isEmpty() || text.equals("0")) {
      return Optional.empty();
    }
    int colon = text.lastIndexOf(':');
    int port = text.matches(".*:\\d{1,5}") ? Integer.parseInt(text.substring(colon + 1)) : -1;
    if (port < 0 || port > 65_535) {
      throw new CannotProceed("%s must be HOST:PORT, :PORT or 0, not '%s'".formatted(flag, text));
    }
    String host = text.substring(0, colon);
    return Optional.of(
        host.isEmpty() ? new InetSocketAddress(port) : new InetSocketAddress(host, port));
  }
}
