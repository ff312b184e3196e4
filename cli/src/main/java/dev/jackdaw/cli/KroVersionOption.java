package dev.jackdaw.cli;

import dev.jackdaw.core.diagnostic.KroVersion;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The choice of the version of kro to judge by. */
final class KroVersionOption {
  @Option(
      names = "--kro-version",
      paramLabel = "VERSION",
      converter = Converter.class,
      description =
          "Judges portability by this version of kro: 0.9 (the default) or 0.10. For validate and lint, it implies --portable.")
  private @Nullable KroVersion given;

  boolean isGiven() {
    return given != null;
  }

  KroVersion version() {
    return Objects.requireNonNullElse(given, KroVersion.DEFAULT);
  }

  static final class Converter implements ITypeConverter<KroVersion> {
    @Override
    public KroVersion convert(String text) {
      return KroVersion.named(text)
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "expected one of %s but was '%s'"
                          .formatted(List.of(KroVersion.values()), text)));
    }
  }
}
