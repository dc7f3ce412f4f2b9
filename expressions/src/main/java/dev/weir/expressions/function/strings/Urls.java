package dev.weir.expressions.function.strings;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.kernel.ParsedArgument;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.vectors.Views;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The parts of URLs, and the escapes of HTML forms. */
public final class Urls {
  private enum Part {
    PROTOCOL,
    AUTHORITY,
    USERINFO,
    HOST,
    PATH,
    QUERY,
    FILE,
    REF,
    UNKNOWN
  }

  private static final byte UNESCAPED = 1;
  private static final byte IN_HOST = 2;
  private static final byte IN_PATH = 4;
  private static final byte LETTER = 8;

  /** For each byte, the places where it may stand as it is. */
  private static final byte[] CLASSES = new byte[256];

  static {
    for (int character = 0; character < 128; character++) {
      boolean isPlain = Character.isLetterOrDigit(character);
      CLASSES[character] =
          (byte)
              ((isPlain || ".-*_".indexOf(character) >= 0 ? UNESCAPED : 0)
                  | (isPlain ? IN_HOST : 0)
                  | (isPlain || "_-!.~'()*:@&=+$,;/".indexOf(character) >= 0 ? IN_PATH : 0)
                  | (Character.isLetter(character) ? LETTER : 0));
    }
  }

  private Urls() {}

  public static List<Definition> functions() {
    return List.of(
        Signature.of(STRING, "url_encode", STRING).with(STRICT, MAY_FAIL).is(Urls::encode),
        Signature.of(STRING, "url_decode", STRING).with(STRICT, MAY_FAIL).is(Urls::decode),
        Control.lenient("url_decode"),
        new Definition(
            function("parse_url", MAY_BE_NULL, MAY_FAIL),
            2,
            3,
            all -> all.call(STRING, IntStream.range(0, all.size()).mapToObj(all::string).toList()),
            (call, context) ->
                new ScalarEvaluator(
                    call,
                    Urls::parse,
                    context,
                    ParsedArgument.text(context.workspace(), Urls::partNamed))),
        Control.lenient("parse_url"));
  }

  private static Part partNamed(String name) {
    return Stream.of(Part.values())
        .filter(part -> part.name().equals(name))
        .findAny()
        .orElse(Part.UNKNOWN);
  }

  private static boolean is(long at, byte kind) {
    return (CLASSES[Raw.getByte(at) & 0xFF] & kind) != 0;
  }

  private static boolean encode(Site site, long out, long text, long second, long third) {
    long data = Views.data(text);
    long end = data + Views.length(text);
    long size = end - data;
    for (long at = data; at < end; at++) {
      size += is(at, UNESCAPED) || Raw.getByte(at) == ' ' ? 0 : 2;
    }
    long to = site.startBytes(out, size);
    for (long at = data; at < end; at++) {
      byte next = Raw.getByte(at);
      if (is(at, UNESCAPED) || next == ' ') {
        Raw.putByte(to++, next == ' ' ? (byte) '+' : next);
      } else {
        Raw.putByte(to, (byte) '%');
        Encodings.putHex(to + 1, next, Encodings.UPPER);
        to += 3;
      }
    }
    return site.finishBytes(out);
  }

  private static boolean isEscape(long at, long end) {
    return end - at >= 3
        && HexFormat.isHexDigit(Raw.getByte(at + 1))
        && HexFormat.isHexDigit(Raw.getByte(at + 2));
  }

  private static boolean decode(Site site, long out, long text, long second, long third) {
    long data = Views.data(text);
    long end = data + Views.length(text);
    long size = end - data;
    for (long at = data; at < end; at++) {
      if (Raw.getByte(at) == '%') {
        if (!isEscape(at, end)) {
          return site.fail(ErrorCode.INVALID_CAST);
        }
        size -= 2;
      }
    }
    long to = site.startBytes(out, size);
    for (long at = data; at < end; at++) {
      byte next = Raw.getByte(at);
      Raw.putByte(
          to++,
          next == '%'
              ? (byte)
                  (HexFormat.fromHexDigit(Raw.getByte(at + 1)) << 4
                      | HexFormat.fromHexDigit(Raw.getByte(at + 2)))
              : next == '+' ? (byte) ' ' : next);
      at += next == '%' ? 2 : 0;
    }
    return site.finishBytes(out) && CharacterSets.makeValid(site, out, out);
  }

  private static boolean parse(Site site, long out, long url, long name, long key) {
    Part part = site.prepared(name, Part.class);
    if (key != 0 && part != Part.QUERY) {
      return site.giveNull();
    }
    return partOf(site, out, url, part) && (key == 0 || valueOf(site, out, key));
  }

  /** Narrows the query that is the result to the first value of a key. */
  private static boolean valueOf(Site site, long out, long key) {
    long end = Views.data(out) + Views.length(out);
    int length = Views.length(key);
    for (long at = Views.data(out), next; end - at > length; at = next + 1) {
      next = at;
      while (next < end && Raw.getByte(next) != '&') {
        next++;
      }
      site.spend(length / 8 + 1);
      if (next - at > length
          && Raw.getByte(at + length) == '='
          && Utf8.same(at, Views.data(key), length)) {
        return slice(out, at + length + 1, next);
      }
    }
    return site.giveNull();
  }

  private static boolean slice(long out, long start, long end) {
    int length = (int) (end - start);
    if (length > Views.INLINE) {
      Views.point(out, start, length);
    } else {
      // Both words are read first, since the bytes may lie in the result itself.
      long first = Views.load(start, Math.min(length, 4));
      long rest = length > 4 ? Views.load(start + 4, length - 4) : 0;
      Raw.putLong(out, first << 32 | length);
      Raw.putLong(out + 8, rest);
    }
    return true;
  }

  private static long skip(long from, long end, byte kind) {
    long at = from;
    while (at < end && is(at, kind)) {
      at++;
    }
    return at;
  }

  private static boolean isAt(long at, long end, char character) {
    return at < end && Raw.getByte(at) == character;
  }

  /** Passes what a path may hold, and question marks too if it is past the path. */
  private static long skipPath(long from, long end, boolean questions) {
    long at = skip(from, end, IN_PATH);
    while ((isAt(at, end, '%') && isEscape(at, end)) || (questions && isAt(at, end, '?'))) {
      at = skip(at + 1, end, IN_PATH);
    }
    return at;
  }

  /** Returns the end of a host's name, or 0 if it is not a plain one. */
  private static long skipHost(long from, long end) {
    for (long at = from, label = from; ; at++) {
      long start = at;
      at = skip(at, end, IN_HOST);
      if (at == start) {
        return 0;
      }
      if (isAt(at, end, '.')) {
        label = at + 1;
      } else if (!isAt(at, end, '-')) {
        return is(label, LETTER) ? at : 0;
      }
    }
  }

  /**
   * Takes a URL of the form {@code scheme://host:port/path?query#ref} apart where it lies, and
   * leaves any other to the JDK.
   */
  private static boolean partOf(Site site, long out, long url, Part part) {
    long start = Views.data(url);
    long end = start + Views.length(url);
    long scheme = skip(start, end, LETTER);
    long host =
        scheme > start
                && isAt(scheme, end, ':')
                && isAt(scheme + 1, end, '/')
                && isAt(scheme + 2, end, '/')
            ? skipHost(scheme + 3, end)
            : 0;
    if (host == 0) {
      return partOfAny(site, out, url, part);
    }
    long port = isAt(host, end, ':') ? host + 1 : host;
    while (port < Math.min(end, host + 6) && Character.isDigit(Raw.getByte(port))) {
      port++;
    }
    long path = isAt(port, end, '/') ? skipPath(port, end, false) : port;
    long query = isAt(path, end, '?') ? skipPath(path, end, true) : path;
    if ((isAt(query, end, '#') ? skipPath(query + 1, end, true) : query) != end) {
      return partOfAny(site, out, url, part);
    }
    return switch (part) {
      case PROTOCOL -> slice(out, start, scheme);
      case AUTHORITY -> slice(out, scheme + 3, port);
      case HOST -> slice(out, scheme + 3, host);
      case PATH -> slice(out, port, path);
      case FILE -> slice(out, port, query);
      case QUERY -> query > path ? slice(out, path + 1, query) : site.giveNull();
      case REF -> end > query ? slice(out, query + 1, end) : site.giveNull();
      case USERINFO, UNKNOWN -> site.giveNull();
    };
  }

  private static boolean partOfAny(Site site, long out, long url, Part part) {
    try {
      site.checkText(Views.length(url));
      URI uri = new URI(Views.toText(url));
      return site.put(
              out,
              STRING,
              switch (part) {
                case PROTOCOL -> uri.getScheme();
                case AUTHORITY -> uri.getRawAuthority();
                case USERINFO -> uri.getRawUserInfo();
                case HOST -> uri.getHost();
                case PATH -> uri.getRawPath();
                case QUERY -> uri.getRawQuery();
                case FILE ->
                    uri.getRawQuery() == null
                        ? uri.getRawPath()
                        : uri.getRawPath() + "?" + uri.getRawQuery();
                case REF -> uri.getRawFragment();
                case UNKNOWN -> null;
              })
          || site.giveNull();
    } catch (URISyntaxException _) {
      return site.fail(ErrorCode.INVALID_CAST);
    }
  }
}
