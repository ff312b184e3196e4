package dev.jackdaw.core.cel.library;

import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.value.OpaqueValue;
import java.util.Optional;
import java.util.regex.Pattern;

/** An address and a prefix length. The address may have bits set past the prefix. */
record Cidr(Ip ip, int length) implements OpaqueValue {
  private static final Opaque TYPE = new Opaque("net.CIDR");
  private static final String EXAMPLE = "a CIDR such as 10.0.0.0/16";
  private static final Pattern LENGTH = Pattern.compile("0|[1-9]\\d{0,2}");

  static void declare(CelDeclarations all) {
    all.parsed("CIDR", TYPE, "cidr", "isCIDR", EXAMPLE, Cidr::parse);
    all.global("string(CIDR) string", a -> a.newText(of(a, 0).ip + "/" + of(a, 0).length));
    all.member("ip(CIDR) IP", a -> of(a, 0).ip);
    all.member("prefixLength(CIDR) int", a -> (long) of(a, 0).length);
    all.member(
        "masked(CIDR) CIDR", a -> new Cidr(of(a, 0).ip.masked(of(a, 0).length), of(a, 0).length));
    all.member("containsIP(CIDR, string) bool", a -> of(a, 0).contains(Ip.of(a, 1)));
    all.member("containsIP(CIDR, IP) bool", a -> of(a, 0).contains(Ip.of(a, 1)));
    all.member("containsCIDR(CIDR, string) bool", a -> of(a, 0).contains(of(a, 1)));
    all.member("containsCIDR(CIDR, CIDR) bool", a -> of(a, 0).contains(of(a, 1)));
  }

  private static Cidr of(Arguments a, int index) {
    return a.get(index) instanceof Cidr cidr ? cidr : a.parse(index, Cidr::parse, EXAMPLE);
  }

  static Optional<Cidr> parse(String text) {
    int slash = text.lastIndexOf('/');
    String digits = text.substring(slash + 1);
    if (slash < 0 || !LENGTH.matcher(digits).matches()) {
      return Optional.empty();
    }
    int length = Integer.parseInt(digits);
    return Ip.parse(text.substring(0, slash))
        .filter(ip -> length <= ip.width())
        .map(ip -> new Cidr(ip, length));
  }

  private boolean contains(Ip other) {
    return ip.width() == other.width() && ip.masked(length).equals(other.masked(length));
  }

  private boolean contains(Cidr other) {
    return length <= other.length && contains(other.ip);
  }

  @Override
  public Opaque type() {
    return TYPE;
  }

  @Override
  public int weight() {
    return ip.weight();
  }
}
