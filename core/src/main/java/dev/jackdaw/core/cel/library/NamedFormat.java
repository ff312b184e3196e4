package dev.jackdaw.core.cel.library;

import com.google.common.base.Ascii;
import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.OpaqueValue;
import dev.jackdaw.core.cel.value.Timestamps;
import dev.jackdaw.core.schema.DnsNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** One of the API server's {@code format.*} checks on a string. */
record NamedFormat(String name, Predicate<String> accepts) implements OpaqueValue {
  private static final Opaque TYPE = new Opaque("kubernetes.NamedFormat");
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");

  static void declare(CelDeclarations all) {
    Map<String, NamedFormat> formats = new HashMap<>();
    tests().forEach((name, test) -> formats.put(name, new NamedFormat(name, test)));
    all.type("Format", TYPE);
    formats.forEach((name, format) -> all.global("format." + name + "() Format", _ -> format));
    all.global(
        "format.named(string) optional(Format)",
        a -> Optional.ofNullable(formats.get(a.string(0))));
    all.member(
        "validate(Format, string) optional(list(string))",
        a -> {
          NamedFormat format = a.get(0, NamedFormat.class);
          return format.accepts.test(a.toParse(1))
              ? Optional.empty()
              : Optional.of(List.of("not a valid " + format.name));
        });
  }

  private static Map<String, Predicate<String>> tests() {
    Map<String, Predicate<String>> tests = new HashMap<>();
    addWithPrefix(tests, "dns1123Label", DnsNames::isLabel);
    addWithPrefix(tests, "dns1123Subdomain", DnsNames::isSubdomain);
    addWithPrefix(tests, "dns1035Label", DnsNames::isStrictLabel);
    tests.put("labelValue", DnsNames::isLabelValue);
    tests.put("qualifiedName", DnsNames::isQualifiedName);
    tests.put("uri", text -> Url.parse(text).isPresent());
    tests.put("uuid", UUID.asMatchPredicate());
    tests.put("byte", parsing(Bytes::fromBase64).and(text -> text.length() % 4 == 0));
    tests.put("date", parsing(text -> Timestamps.parse(text + "T00:00:00Z")));
    tests.put("datetime", parsing(text -> Timestamps.parse(Ascii.toUpperCase(text))));
    return tests;
  }

  /** A prefix may end in a dash, which Kubernetes masks along with the character before it. */
  private static void addWithPrefix(
      Map<String, Predicate<String>> tests, String name, Predicate<String> test) {
    tests.put(name, test);
    tests.put(
        name + "Prefix",
        text ->
            test.test(
                text.length() > 1 && text.endsWith("-")
                    ? text.substring(0, text.length() - 2) + "a"
                    : text));
  }

  private static Predicate<String> parsing(Consumer<String> parser) {
    return text -> {
      try {
        parser.accept(text);
        return true;
      } catch (CelFailure _) {
        return false;
      }
    };
  }

  @Override
  public Opaque type() {
    return TYPE;
  }
}
