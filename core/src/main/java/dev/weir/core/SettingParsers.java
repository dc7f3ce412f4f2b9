package dev.weir.core;

import dev.weir.errors.WeirException;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the texts of settings. Each parser's exception says what it expects. */
public final class SettingParsers {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|min|h|d)?");

  private SettingParsers() {}

  static Function<String, Long> sizeFrom(long least) {
    return text -> {
      long bytes = Sizes.parse(text);
      if (bytes < least) {
        throw new IllegalArgumentException("a size of at least " + Sizes.format(least));
      }
      return bytes;
    };
  }

  static Long sizeOrOff(String text) {
    return text.equals("-1") ? -1 : Sizes.parse(text);
  }

  static Function<String, Integer> between(int least, int most) {
    return text -> {
      int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
      if (value < least || value > most) {
        throw new IllegalArgumentException("a whole number from " + least + " to " + most);
      }
      return value;
    };
  }

  /** A bare number is seconds, and -1 is no limit, as in Spark. */
  public static Duration duration(String text) {
    if (text.equals("-1")) {
      return Cancellation.FOREVER;
    }
    Matcher duration = DURATION.matcher(text.toLowerCase(Locale.ROOT));
    long amount = duration.matches() ? Long.parseLong(duration.group(1)) : 0;
    if (amount == 0) {
      throw new IllegalArgumentException("a time such as 500ms, 30s or 5min, or -1 for no limit");
    }
    return switch (Objects.requireNonNullElse(duration.group(2), "s")) {
      case "ms" -> Duration.ofMillis(amount);
      case "s" -> Duration.ofSeconds(amount);
      case "h" -> Duration.ofHours(amount);
      case "d" -> Duration.ofDays(amount);
      default -> Duration.ofMinutes(amount);
    };
  }

  /**
   * Reads a region, an abbreviation or an offset. As in Spark, hours and minutes may have one
   * digit.
   */
  public static ZoneId zone(String text) {
    try {
      return ZoneId.of(
          text.replaceFirst("([-+])(\\d):", "$10$2:").replaceFirst("([-+]\\d\\d):(\\d)$", "$1:0$2"),
          ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("a time zone, such as Europe/Oslo or +02:00", e);
    }
  }

  static Function<String, String> oneOf(String... choices) {
    return text -> {
      String choice = text.toLowerCase(Locale.ROOT);
      if (!List.of(choices).contains(choice)) {
        throw new IllegalArgumentException(String.join(" or ", choices));
      }
      return choice;
    };
  }

  static Boolean flag(String text) {
    return oneOf("true", "false").apply(text).equals("true");
  }

  static Path folder(String text) {
    return path(text, "folder");
  }

  static Path file(String text) {
    return path(text, "file");
  }

  private static Path path(String text, String kind) {
    if (text.isEmpty() || text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("the path of a " + kind);
    }
    try {
      return LocalPaths.parse(text).toAbsolutePath().normalize();
    } catch (WeirException e) {
      throw new IllegalArgumentException("the local path of a " + kind, e);
    }
  }

  static List<Path> folders(String text) {
    // The colon of a scheme parts nothing.
    return Pattern.compile("(?i),|(?<!(^|[,:;\\s])file)" + File.pathSeparator + "(?!//)")
        .splitAsStream(text)
        .filter(folder -> !folder.isBlank())
        .map(folder ->
            RemoteVolume.objectAt(folder)
                .<Path>map(place -> place)
                .orElseGet(() -> folder(folder.strip())))
        .toList();
  }

  static URI endpoint(String text) {
    URI uri = URI.create(text.contains("://") ? text : "https://" + text);
    if (!uri.getScheme().matches("https?") || uri.getHost() == null || uri.getUserInfo() != null) {
      throw new IllegalArgumentException("an http or https URL with no user or password");
    }
    return uri;
  }

  /** A blank is most often a shell's variable that was not set. */
  static String filled(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("text that is not blank");
    }
    return text;
  }
}
