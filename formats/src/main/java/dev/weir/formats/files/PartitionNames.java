package dev.weir.formats.files;

import dev.weir.core.LocalPaths;
import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.time.Zone;
import dev.weir.types.DataType;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of {@code key=value} folders, as Hive, Spark and DuckDB write them. */
public final class PartitionNames {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Spark refuses a table with a folder that has no value, and has no spelling for this one. */
  private static final String EMPTY = "__WEIR_EMPTY_STRING__";

  /** What Spark escapes, so that it finds its own names; and what Windows has no names for. */
  private static final Pattern UNSAFE =
      Pattern.compile(
          "[\\p{Cntrl}\"#%'*/:=?\\\\{\\[\\]^]"
              + (File.separatorChar == '\\' ? "|[<>| ]|\\.\\z" : ""));

  private PartitionNames() {}

  /** Returns a name that is safe on this system, and from which the value can be read back. */
  public static String folder(String key, @Nullable Object value) {
    // A name that starts in these ways is taken for a hidden one.
    String name =
        key.startsWith(".") || key.startsWith("_") ? escapeFirst(escape(key)) : escape(key);
    if (value == null) {
      return name + "=" + NULL;
    }
    String text = KeyValues.isZero(value) ? "0.0" : escape(TextFormatter.format(value));
    boolean reserved = text.equals(NULL) || text.equals(EMPTY) || text.equalsIgnoreCase("NULL");
    // A name with this ending is taken for a half-copied file's.
    String safe = text.replaceFirst("\\._COPYING_\\z", "%2E_COPYING_");
    return name + "=" + (text.isEmpty() ? EMPTY : reserved ? escapeFirst(text) : safe);
  }

  /**
   * Is like {@link #folder(String, Object)} for any value, whose text may depend on its type and a
   * zone. The second of two equal local times has its offset.
   */
  public static String folder(String key, DataType type, @Nullable Object value, Zone zone) {
    if (!(value instanceof Instant || value instanceof Duration || value instanceof Period)) {
      return folder(key, value);
    }
    ZonedDateTime local = value instanceof Instant time ? time.atZone(zone.id()) : null;
    return folder(
        key,
        TextFormatter.format(type, value, zone)
            + (local == null || local.equals(local.withEarlierOffsetAtOverlap())
                ? ""
                : local.getOffset().getId()));
  }

  /** Returns whether a folder's name is a key and a value. */
  public static boolean isPartition(String name) {
    return name.indexOf('=') > 0;
  }

  public static boolean isPartition(Path folder) {
    return isPartition(String.valueOf(folder.getFileName()));
  }

  public static String key(String name) {
    return LocalPaths.unescape(name.substring(0, name.indexOf('=')));
  }

  public static @Nullable String value(String name) {
    String text = name.substring(name.indexOf('=') + 1);
    return text.equals(NULL) ? null : text.equals(EMPTY) ? "" : LocalPaths.unescape(text);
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
}
