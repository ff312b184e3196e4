package dev.jackdaw.core.cel.library;

import com.google.common.net.InetAddresses;
import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.value.OpaqueValue;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Pattern;

/** An IP address, as Kubernetes takes it: no zone, no leading zeros, no IPv4 inside IPv6. */
record Ip(InetAddress address) implements OpaqueValue {
  private static final Opaque TYPE = new Opaque("net.IP");
  private static final String EXAMPLE = "an IP address";

  /** Guava would also take a zone, and the digits of other scripts. */
  private static final Pattern CHARACTERS = Pattern.compile("[\\p{XDigit}.:]{2,45}+");

  private static final InetAddress BROADCAST = InetAddresses.forString("255.255.255.255");

  static void declare(CelDeclarations all) {
    all.parsed("IP", TYPE, "ip", "isIP", EXAMPLE, Ip::parse);
    all.global("string(IP) string", a -> a.newText(a.get(0).toString()));
    all.global("ip.isCanonical(string) bool", a -> of(a, 0).toString().equals(a.string(0)));
    all.member("family(IP) int", a -> of(a, 0).width() == 32 ? 4L : 6L);
    all.member("isUnspecified(IP) bool", a -> of(a, 0).address.isAnyLocalAddress());
    all.member("isLoopback(IP) bool", a -> of(a, 0).address.isLoopbackAddress());
    all.member("isLinkLocalUnicast(IP) bool", a -> of(a, 0).address.isLinkLocalAddress());
    all.member("isGlobalUnicast(IP) bool", a -> of(a, 0).isGlobalUnicast());
    all.member("isLinkLocalMulticast(IP) bool", a -> of(a, 0).address.isMCLinkLocal());
  }

  /** An argument that is an address or the text of one. */
  static Ip of(Arguments a, int index) {
    return a.get(index) instanceof Ip ip ? ip : a.parse(index, Ip::parse, EXAMPLE);
  }

  static Optional<Ip> parse(String text) {
    if (!isAddress(text)) {
      return Optional.empty();
    }
    var ip = new Ip(InetAddresses.forString(text));
    // Java turns IPv4 inside IPv6 into IPv4.
    return ip.width() == 32 && text.contains(":") ? Optional.empty() : Optional.of(ip);
  }

  /** Also takes IPv4 inside IPv6. */
  static boolean isAddress(String text) {
    return CHARACTERS.matcher(text).matches() && InetAddresses.isInetAddress(text);
  }

  /** In bits. */
  int width() {
    return address instanceof Inet4Address ? 32 : 128;
  }

  /** The address with all but its first bits cleared. */
  Ip masked(int kept) {
    int cleared = width() - kept;
    BigInteger bits = InetAddresses.toBigInteger(address).shiftRight(cleared).shiftLeft(cleared);
    return new Ip(
        width() == 32
            ? InetAddresses.fromIPv4BigInteger(bits)
            : InetAddresses.fromIPv6BigInteger(bits));
  }

  private boolean isGlobalUnicast() {
    return !address.isAnyLocalAddress()
        && !address.isLoopbackAddress()
        && !address.isLinkLocalAddress()
        && !address.isMulticastAddress()
        && !address.equals(BROADCAST);
  }

  @Override
  public Opaque type() {
    return TYPE;
  }

  @Override
  public int weight() {
    return 30;
  }

  /** The canonical form of RFC 5952. */
  @Override
  public String toString() {
    return InetAddresses.toAddrString(address);
  }
}
