package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.BINARY;
import static dev.weir.expressions.function.Signature.INT;
import static dev.weir.expressions.function.Signature.LONG;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32;

/** Bytes as hexadecimal and Base64 text, and their digests. */
public final class Encodings {
  static final String UPPER = "0123456789ABCDEF";
  public static final String LOWER = "0123456789abcdef";
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final String BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
  private static final byte[] SEXTETS = new byte[256];

  /** Spark breaks Base64 into lines of 76 characters, as MIME does. */
  private static final int LINE_BYTES = 57;

  static {
    for (int character = 0; character < SEXTETS.length; character++) {
      SEXTETS[character] = (byte) BASE64.indexOf(character);
    }
  }

  private Encodings() {}

  public static List<Definition> functions() {
    return List.of(
        Definition.scalar(
            function("hex", STRICT, PURE),
            1,
            1,
            all ->
                all.call(STRING, all.type(0).kind().isNumeric() ? all.as(0, LONG) : all.bytes(0)),
            call -> call.argument(0).type().equals(LONG) ? new Digits(4) : Encodings::hex),
        Signature.of(STRING, "bin", LONG).with(STRICT, PURE).is(new Digits(1)),
        Signature.of(BINARY, "unhex", STRING).with(MAY_BE_NULL, PURE).is(Encodings::unhex),
        Signature.of(STRING, "base64", BINARY).with(STRICT, PURE).is(Encodings::base64),
        Signature.of(BINARY, "unbase64", STRING).with(STRICT, MAY_FAIL).is(Encodings::unbase64),
        Signature.of(BINARY, "to_binary", STRING, STRING)
            .orElse("hex")
            .with(STRICT, MAY_FAIL)
            .prepares(name -> name.toLowerCase(Locale.ROOT), Encodings::toBinary),
        Control.lenient("to_binary"),
        Signature.of(STRING, "to_base32", BINARY).with(STRICT, MAY_FAIL).is(Encodings::base32),
        Signature.of(BINARY, "from_base32", STRING).with(STRICT, PURE).is(Encodings::unbase32),
        Signature.of(LONG, "crc32", BINARY)
            .with(STRICT, PURE)
            .is(
                _ -> new Digests(),
                (site, out, value, _, _) ->
                    Numbers.putExact(out, 8, site.attachment(Digests.class).checksum(value))),
        Signature.of(STRING, "md5", BINARY)
            .with(STRICT, PURE)
            .is(_ -> new Digests(), (site, out, value, _, _) -> digest(site, out, value, "MD5")),
        Signature.of(STRING, "sha1", BINARY)
            .with(STRICT, PURE)
            .is(_ -> new Digests(), (site, out, value, _, _) -> digest(site, out, value, "SHA-1")),
        Definition.alias("sha", "sha1"),
        Signature.of(STRING, "sha2", BINARY, INT)
            .with(MAY_BE_NULL, PURE)
            .is(_ -> new Digests(), Encodings::sha2));
  }

  /** Writes a long's two's complement with some bits to a digit, and no leading zero. */
  private record Digits(int bits) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      long number = Raw.getLong(value);
      int digits = Math.ceilDiv(64 - Long.numberOfLeadingZeros(number | 1), bits);
      long to = site.startBytes(out, digits);
      for (int at = digits - 1; at >= 0; at--, number >>>= bits) {
        Raw.putByte(to + at, (byte) UPPER.charAt((int) number & ((1 << bits) - 1)));
      }
      return site.finishBytes(out);
    }
  }

  public static void putHex(long to, byte value, String digits) {
    Raw.putShort(to, (short) (digits.charAt(value >> 4 & 15) | digits.charAt(value & 15) << 8));
  }

  private static boolean hex(Site site, long out, long value, long second, long third) {
    long data = Views.data(value);
    int length = Views.length(value);
    long to = site.startBytes(out, 2L * length);
    for (int at = 0; at < length; at++) {
      putHex(to + 2L * at, Raw.getByte(data + at), UPPER);
    }
    return site.finishBytes(out);
  }

  private static boolean unhex(Site site, long out, long value, long second, long third) {
    long data = Views.data(value);
    int length = Views.length(value);
    long to = site.startBytes(out, (length + 1) / 2);
    // An odd number of digits has a zero before it.
    for (int at = -(length % 2); at < length; at += 2) {
      int high = at < 0 ? '0' : Raw.getByte(data + at);
      int low = Raw.getByte(data + at + 1);
      if (!HexFormat.isHexDigit(high) || !HexFormat.isHexDigit(low)) {
        return site.giveNull();
      }
      Raw.putByte(to++, (byte) (HexFormat.fromHexDigit(high) << 4 | HexFormat.fromHexDigit(low)));
    }
    return site.finishBytes(out);
  }

  private static boolean base64(Site site, long out, long value, long second, long third) {
    long data = Views.data(value);
    int length = Views.length(value);
    long to = site.startBytes(out, 4L * Math.ceilDiv(length, 3) + 2L * ((length - 1) / LINE_BYTES));
    for (int at = 0, lineEnd = LINE_BYTES; at < length; at += 3, to += 4) {
      if (at == lineEnd) {
        Raw.putShort(to, (short) ('\r' | '\n' << 8));
        to += 2;
        lineEnd += LINE_BYTES;
      }
      int left = length - at;
      int bits =
          Integer.reverseBytes(
              left > 3 ? Raw.getInt(data + at) : (int) Views.load(data + at, left));
      Raw.putByte(to, (byte) BASE64.charAt(bits >>> 26));
      Raw.putByte(to + 1, (byte) BASE64.charAt(bits >>> 20 & 63));
      Raw.putByte(to + 2, (byte) (left > 1 ? BASE64.charAt(bits >>> 14 & 63) : '='));
      Raw.putByte(to + 3, (byte) (left > 2 ? BASE64.charAt(bits >>> 8 & 63) : '='));
    }
    return site.finishBytes(out);
  }

  /** Returns the 24 bits of four digits, or a negative number if any is not a digit. */
  private static int group(long at) {
    int text = Raw.getInt(at);
    return SEXTETS[text & 0xFF] << 18
        | SEXTETS[text >> 8 & 0xFF] << 12
        | SEXTETS[text >> 16 & 0xFF] << 6
        | SEXTETS[text >>> 24];
  }

  /** As in MIME, what is not in the alphabet is passed over. */
  private static boolean unbase64(Site site, long out, long value, long second, long third) {
    long data = Views.data(value);
    long end = data + Views.length(value);
    long plain = data;
    while (end - plain >= 4 && group(plain) >= 0) {
      plain += 4;
    }
    long digits = plain - data;
    boolean padded = false;
    for (long at = plain; at < end; at++) {
      boolean digit = SEXTETS[Raw.getByte(at) & 0xFF] >= 0;
      padded |= Raw.getByte(at) == '=';
      if (padded && (digit || digits % 4 == 0)) {
        return site.fail(ErrorCode.INVALID_CAST);
      }
      digits += digit ? 1 : 0;
    }
    if (digits % 4 == 1) {
      return site.fail(ErrorCode.INVALID_CAST);
    }
    long to = site.startBytes(out, digits * 6 / 8);
    for (long at = data; at < plain; at += 4, to += 3) {
      int group = group(at);
      Raw.putShort(to, Short.reverseBytes((short) (group >> 8)));
      Raw.putByte(to + 2, (byte) group);
    }
    int bits = 0;
    int held = 0;
    for (long at = plain; at < end; at++) {
      int sextet = SEXTETS[Raw.getByte(at) & 0xFF];
      if (sextet >= 0) {
        bits = bits << 6 | sextet;
        held += 6;
      }
      if (held >= 8) {
        held -= 8;
        Raw.putByte(to++, (byte) (bits >> held));
      }
    }
    return site.finishBytes(out);
  }

  private static boolean toBinary(Site site, long out, long value, long format, long third) {
    return switch (site.prepared(format, String.class)) {
      case "hex" -> unhex(site, out, value, 0, 0) || site.fail(ErrorCode.INVALID_CAST);
      case "base64" ->
          isStrictBase64(value)
              ? unbase64(site, out, value, 0, 0)
              : site.fail(ErrorCode.INVALID_CAST);
      case "utf-8", "utf8" -> CharacterSets.makeValid(site, out, value);
      default -> site.fail(ErrorCode.INVALID_ARGUMENT);
    };
  }

  /**
   * Returns whether text is only digits and white space, and then either no padding or all of it.
   */
  private static boolean isStrictBase64(long value) {
    long at = Views.data(value);
    long end = at + Views.length(value);
    long digits = 0;
    for (; at < end && Raw.getByte(at) != '='; at++) {
      boolean isDigit = SEXTETS[Raw.getByte(at) & 0xFF] >= 0;
      if (!isDigit && !Character.isWhitespace(Raw.getByte(at))) {
        return false;
      }
      digits += isDigit ? 1 : 0;
    }
    return at == end
        || (end - at <= 2 && Raw.getByte(end - 1) == '=' && (digits + end - at) % 4 == 0);
  }

  private static boolean base32(Site site, long out, long value, long second, long third) {
    long data = Views.data(value);
    int length = Views.length(value);
    long to = site.startBytes(out, 8L * Math.ceilDiv(length, 5));
    for (int at = 0; at < length; at += 5) {
      int count = Math.min(5, length - at);
      long bits = Long.reverseBytes(Views.load(data + at, count));
      for (int digit = 0; digit < 8; digit++, bits <<= 5) {
        Raw.putByte(
            to++, (byte) (5 * digit < 8 * count ? BASE32.charAt((int) (bits >>> 59)) : '='));
      }
    }
    return site.finishBytes(out);
  }

  /** Returns the value of a digit in either case, or -1. */
  private static int quintet(int character) {
    return character >= '2' && character <= '7'
        ? character - '2' + 26
        : (character | 32) >= 'a' && (character | 32) <= 'z' ? (character | 32) - 'a' : -1;
  }

  /** What is not in the alphabet is passed over, and so is all that follows the padding. */
  private static boolean unbase32(Site site, long out, long value, long second, long third) {
    long data = Views.data(value);
    long end = data;
    long digits = 0;
    for (; end < data + Views.length(value) && Raw.getByte(end) != '='; end++) {
      digits += quintet(Raw.getByte(end)) < 0 ? 0 : 1;
    }
    long to = site.startBytes(out, digits * 5 / 8 + (digits % 8 == 1 ? 1 : 0));
    int bits = 0;
    int held = 0;
    for (long at = data; at < end; at++) {
      int digit = quintet(Raw.getByte(at));
      if (digit >= 0) {
        bits = bits << 5 | digit;
        held += 5;
      }
      if (held >= 8) {
        held -= 8;
        Raw.putByte(to++, (byte) (bits >> held));
      }
    }
    if (digits % 8 == 1) {
      // Spark makes a byte of a lone digit.
      Raw.putByte(to, (byte) (bits >> 2));
    }
    return site.finishBytes(out);
  }

  private static boolean sha2(Site site, long out, long value, long bits, long third) {
    return switch (Raw.getInt(bits)) {
      case 224 -> digest(site, out, value, "SHA-224");
      case 0, 256 -> digest(site, out, value, "SHA-256");
      case 384 -> digest(site, out, value, "SHA-384");
      case 512 -> digest(site, out, value, "SHA-512");
      default -> site.giveNull();
    };
  }

  private static boolean digest(Site site, long out, long value, String algorithm) {
    Digests digests = site.attachment(Digests.class);
    int length = digests.digest(site, value, algorithm);
    long to = site.startBytes(out, 2L * length);
    for (int at = 0; at < length; at++) {
      putHex(to + 2L * at, digests.block[at], LOWER);
    }
    return site.finishBytes(out);
  }

  /** One driver's digests, and the array through which the JDK takes and gives their bytes. */
  private static final class Digests {
    final byte[] block = new byte[4096];
    private final Map<String, MessageDigest> byName = new HashMap<>();
    private final CRC32 checksum = new CRC32();

    private int load(long view, int from) {
      int length = Math.min(block.length, Views.length(view) - from);
      Raw.copyToArray(Views.data(view) + from, block, 0, length);
      return length;
    }

    long checksum(long view) {
      checksum.reset();
      for (int at = 0; at < Views.length(view); at += block.length) {
        checksum.update(block, 0, load(view, at));
      }
      return checksum.getValue();
    }

    /** Leaves the digest in the block, and returns its length. */
    int digest(Site site, long view, String algorithm) {
      try {
        MessageDigest digest = byName.get(algorithm);
        if (digest == null) {
          digest = MessageDigest.getInstance(algorithm);
          byName.put(algorithm, digest);
        }
        for (int at = 0; at < Views.length(view); at += block.length) {
          int length = load(view, at);
          digest.update(block, 0, length);
          site.spend(length);
        }
        return digest.digest(block, 0, block.length);
      } catch (NoSuchAlgorithmException | DigestException e) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED, "This JVM cannot compute " + algorithm + ".", e);
      }
    }
  }
}
