package dev.weir.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.expressions.text.TextFormatter;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of {@code key=value} folders, as Hive, Spark and DuckDB write them. */
public final class PartitionNames {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cntrl}\"#%'*/:=?\\\\{}\\[\\]^<>|+]|[. ]\\z");
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");

  private PartitionNames() {}

  /** Returns a name that is safe on any system, and from which the value can be read back. */
  public static String folder(String key, @Nullable Object value) {
    // A name that starts in these ways is taken for a hidden one.
    String name =
        key.startsWith(".") || key.startsWith("_") ? escapeFirst(escape(key)) : escape(key);
    if (value == null) {
      return name + "=" + NULL;
    }
    // The two zeros are one value, and sort as one.
    boolean zero =
        (value instanceof Double || value instanceof Float) && ((Number) value).doubleValue() == 0;
    String text = zero ? "0.0" : escape(TextFormatter.format(value));
    boolean readAsNull = text.equals(NULL) || text.equalsIgnoreCase("NULL");
    return name + "=" + (readAsNull ? escapeFirst(text) : text);
  }

  /** Returns whether a folder's name is a key and a value. */
  public static boolean isPartition(String name) {
    return name.indexOf('=') > 0;
  }

  public static String key(String name) {
    return unescape(name.substring(0, name.indexOf('=')));
  }

  public static @Nullable String value(String name) {
    String text = name.substring(name.indexOf('=') + 1);
    return text.equals(NULL) ? null : unescape(text);
  }

  private static String escape(String text) {
    return UNSAFE.matcher(text).replaceAll(unsafe -> escapeFirst(unsafe.group()));
  }

  private static String escapeFirst(String text) {
    return text.startsWith("%") && text.length() > 1
        ? text
        : "%"
            + HexFormat.of().withUpperCase().toHexDigits((byte) text.charAt(0))
            + text.substring(1);
  }

  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
