package dev.weir.core;

import static dev.weir.core.Setting.Scope.CAP;
import static dev.weir.core.Setting.Scope.ENGINE;
import static dev.weir.core.Setting.Scope.QUERY;
import static dev.weir.core.SettingParsers.between;
import static dev.weir.core.SettingParsers.oneOf;
import static dev.weir.core.SettingParsers.sizeFrom;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable set of validated settings. */
public final class Settings {
  public static final int MAX_PARTITIONS = 100_000;
  static final int MOST_LEVELS = 999_999_999;
  public static final long LEAST_MEMORY = 16 * Sizes.MIB;

  /** Starts the key of a variable, as in Spark's scripts. */
  public static final String VARIABLE = "hivevar:";

  /** What is shown in place of a value that must not be. */
  public static final String HIDDEN = "<hidden>";

  /** The most characters in all the variables and all of Spark's other settings together. */
  private static final int MOST_OTHERS = 1 << 20;

  /** Keys with this prefix exist to test the engine, and are not listed or suggested. */
  private static final String TESTING = "testing.";

  private static final Map<String, Setting<?>> BY_KEY = new LinkedHashMap<>();

  public static final Setting<Long> MEMORY = define("memory", ENGINE, "", sizeFrom(LEAST_MEMORY));
  public static final Setting<Integer> THREADS = define("threads", ENGINE, "", between(1, 1024));
  public static final Setting<Path> SPILL_DIR =
      define("spill.dir", ENGINE, "", SettingParsers::folder);
  public static final Setting<Long> SPILL_LIMIT = define("spill.limit", ENGINE, "", Sizes::parse);
  public static final Setting<List<Path>> FILES_ROOTS =
      define("files.roots", ENGINE, "", SettingParsers::folders);
  public static final Setting<String> WAREHOUSE = define("warehouse", ENGINE, "", text -> text);
  public static final Setting<Boolean> READ_ONLY =
      define("readonly", QUERY, "false", SettingParsers::flag);
  public static final Setting<Integer> QUERY_QUEUE =
      define("query.queue", ENGINE, "1000", between(0, 1_000_000));
  public static final Setting<Long> QUERY_MEMORY =
      define("query.memory", CAP, "", sizeFrom(Sizes.MIB));
  public static final Setting<Duration> QUERY_TIMEOUT =
      define("query.timeout", CAP, "", SettingParsers::duration);
  public static final Setting<Long> BROADCAST_THRESHOLD =
      define("broadcast.threshold", QUERY, "10m", SettingParsers::sizeOrOff);
  public static final Setting<Long> BROADCAST_LIMIT =
      define("broadcast.limit", CAP, "", Sizes::parse);
  public static final Setting<String> BROADCAST_OVERFLOW =
      define("broadcast.overflow", QUERY, "shuffle", oneOf("shuffle", "fail"));
  public static final Setting<Duration> BROADCAST_TIMEOUT =
      define("broadcast.timeout", QUERY, "300s", SettingParsers::duration);
  public static final Setting<Integer> SHUFFLE_PARTITIONS =
      define("shuffle.partitions", QUERY, "", between(1, MAX_PARTITIONS));
  public static final Setting<String> SHUFFLE_MODE =
      define("shuffle.mode", QUERY, "auto", oneOf("auto", "files"));
  public static final Setting<String> PARTITION_OVERWRITE =
      define("partition.overwrite", QUERY, "", oneOf("static", "dynamic"));
  public static final Setting<Integer> FILE_ROWS =
      define("file.rows", QUERY, "0", between(0, 999_999_999));
  public static final Setting<String> PARQUET_COMPRESSION =
      define(
          "parquet.compression",
          QUERY,
          "snappy",
          oneOf("snappy", "zstd", "gzip", "lz4_raw", "none", "uncompressed"));
  public static final Setting<Boolean> ADAPTIVE =
      define("adaptive", QUERY, "true", SettingParsers::flag);
  public static final Setting<Boolean> ADAPTIVE_PREPARE =
      define("adaptive.prepare", QUERY, "true", SettingParsers::flag);
  public static final Setting<Boolean> ADAPTIVE_SKEW =
      define("adaptive.skew", QUERY, "true", SettingParsers::flag);

  public static final Setting<ZoneId> TIME_ZONE =
      define("time.zone", QUERY, "UTC", SettingParsers::zone);
  public static final Setting<Integer> RECURSION_LIMIT =
      define("recursion.limit", QUERY, "100", between(1, MOST_LEVELS));
  public static final Setting<String> QUERY_NAME = define("query.name", QUERY, "", text -> text);
  public static final Setting<Boolean> PROFILE_VALUES =
      define("profile.values", QUERY, "false", SettingParsers::flag);
  public static final Setting<Path> EVENT_LOG =
      define("profile.log", ENGINE, "", SettingParsers::file);

  public static final Setting<URI> S3_ENDPOINT =
      define("s3.endpoint", ENGINE, "", SettingParsers::endpoint);
  public static final Setting<String> S3_REGION =
      define("s3.region", ENGINE, "", SettingParsers::filled);
  public static final Setting<Boolean> S3_PATH_STYLE =
      define("s3.path.style", ENGINE, "", SettingParsers::flag);
  public static final Setting<String> S3_ACCESS_KEY =
      define("s3.access.key", ENGINE, "", SettingParsers::filled);
  public static final Setting<String> S3_SECRET_KEY =
      define("s3.secret.key", ENGINE, "", SettingParsers::filled);
  public static final Setting<String> S3_SESSION_TOKEN =
      define("s3.session.token", ENGINE, "", SettingParsers::filled);
  public static final Setting<Boolean> WARM_UP =
      define("warmup", ENGINE, "false", SettingParsers::flag);

  /**
   * Whether queries count in metrics and reach listeners. Only the warm-up's sessions have it off,
   * and no session can change it.
   */
  public static final Setting<Boolean> REPORTED =
      define(TESTING + "reported", ENGINE, "true", SettingParsers::flag);

  /** Whether tasks, times and memory are recorded. It is turned off only to see what that costs. */
  public static final Setting<Boolean> PROFILE =
      define(TESTING + "profile", QUERY, "true", SettingParsers::flag);

  /**
   * Whether a task's busy time is its thread's processor time, which other threads do not inflate.
   */
  public static final Setting<Boolean> PROCESSOR_TIME =
      define(TESTING + "processor.time", QUERY, "false", SettingParsers::flag);

  /**
   * Has every driver but a query's first end after one morsel, as one does when memory is short.
   */
  public static final Setting<Boolean> BRIEF_DRIVERS =
      define(TESTING + "brief.drivers", QUERY, "false", SettingParsers::flag);

  /**
   * How many cores the scheduler takes the machine to have, so that a small one can run many
   * workers at once.
   */
  public static final Setting<Integer> CORES =
      define(TESTING + "cores", ENGINE, "", between(1, 1024));

  /** The most rows in a batch. */
  public static final Setting<Integer> BATCH_ROWS =
      define(TESTING + "batch.rows", QUERY, "1024", between(2, 2048));

  /** Gives every key the same internal hash. */
  public static final Setting<Boolean> CONSTANT_HASH =
      define(TESTING + "hash.constant", QUERY, "false", SettingParsers::flag);

  /** Whether a prepared query aggregates and sorts in the form that keeps its buffers. */
  public static final Setting<Boolean> KEPT_BUFFERS =
      define(TESTING + "kept.buffers", QUERY, "true", SettingParsers::flag);

  /** Caps the rows in a hash table or sort block, so that small inputs split as large ones do. */
  public static final Setting<Integer> TABLE_ROWS =
      define(TESTING + "table.rows", QUERY, "268435456", between(1, 1 << 28));

  /**
   * A cluster's task has at least this many rows, and less work than that stays on the coordinator.
   */
  public static final Setting<Integer> TASK_ROWS =
      define(TESTING + "task.rows", QUERY, "262144", between(1, 1 << 28));

  /** Whether plans are improved, or run as they were written. */
  public static final Setting<Boolean> OPTIMIZER =
      define(TESTING + "optimizer", QUERY, "true", SettingParsers::flag);

  /** The most strings that expressions may make for a batch before it is cut in half. */
  public static final Setting<Long> EXPRESSION_BYTES =
      define(TESTING + "expression.bytes", QUERY, "4m", Sizes::parse);

  private static final Map<String, Setting<?>> SPARK_NAMES =
      Map.ofEntries(
          Map.entry("spark.sql.shuffle.partitions", SHUFFLE_PARTITIONS),
          Map.entry("spark.sql.autobroadcastjointhreshold", BROADCAST_THRESHOLD),
          Map.entry("spark.sql.warehouse.dir", WAREHOUSE),
          Map.entry("spark.sql.sources.partitionoverwritemode", PARTITION_OVERWRITE),
          Map.entry("spark.sql.broadcasttimeout", BROADCAST_TIMEOUT),
          Map.entry("spark.sql.session.timezone", TIME_ZONE),
          Map.entry("spark.sql.adaptive.enabled", ADAPTIVE),
          Map.entry("spark.sql.adaptive.skewjoin.enabled", ADAPTIVE_SKEW),
          Map.entry("spark.hadoop.fs.s3a.endpoint", S3_ENDPOINT),
          Map.entry("spark.hadoop.fs.s3a.endpoint.region", S3_REGION),
          Map.entry("spark.hadoop.fs.s3a.path.style.access", S3_PATH_STYLE),
          Map.entry("spark.hadoop.fs.s3a.access.key", S3_ACCESS_KEY),
          Map.entry("spark.hadoop.fs.s3a.secret.key", S3_SECRET_KEY),
          Map.entry("spark.hadoop.fs.s3a.session.token", S3_SESSION_TOKEN));

  /** These have no text, so nothing that shows settings can show them. */
  private static final Set<Setting<?>> SECRETS =
      Set.of(S3_ACCESS_KEY, S3_SECRET_KEY, S3_SESSION_TOKEN);

  /** Every setting at its initial value. */
  public static final Settings DEFAULTS = defaults();

  private final Map<String, String> texts;
  private final Map<String, Object> values;

  /** Variables, and the settings of Spark's that change nothing, by their keys in lower case. */
  private final Map<String, String> others;

  private Settings(
      Map<String, String> texts, Map<String, Object> values, Map<String, String> others) {
    this.others = others;
    this.texts = texts;
    this.values = values;
  }

  private static <T> Setting<T> define(
      String key, Setting.Scope scope, String initial, Function<String, T> parser) {
    Setting<T> setting = new Setting<>(key, scope, initial, parser);
    BY_KEY.put(key, setting);
    return setting;
  }

  private static Settings defaults() {
    Settings settings = new Settings(Map.of(), Map.of(), Map.of());
    for (Setting<?> setting : BY_KEY.values()) {
      if (!setting.initial().isEmpty()) {
        settings = settings.with(setting.key(), setting.initial());
      }
    }
    return settings;
  }

  /** Returns the keys that users set, in the manual's order. */
  public static List<String> keys() {
    return BY_KEY.keySet().stream().filter(key -> !key.startsWith(TESTING)).toList();
  }

  /** Finds a setting by Weir's or Spark's name, or fails with the near match. */
  public static Setting<?> named(String key) {
    Setting<?> setting = own(normal(key));
    if (setting == null) {
      throw new WeirException(
          ErrorCode.INVALID_SETTING,
          "There is no setting `" + key + "`." + NearMatch.suggest(key, keys()));
    }
    return setting;
  }

  private static String normal(String key) {
    return key.strip().toLowerCase(Locale.ROOT);
  }

  private static @Nullable Setting<?> own(String key) {
    return BY_KEY.getOrDefault(key, SPARK_NAMES.get(key));
  }

  /**
   * Returns whether a key is that of a variable, or of a setting of Spark's that Weir has no other
   * name for.
   */
  public static boolean isOther(String key) {
    String name = normal(key);
    return own(name) == null && (name.startsWith(VARIABLE) || SparkSettings.isOne(name));
  }

  /**
   * Returns the key that SET means by a name: that of a variable, unless the name is a setting's or
   * could be a slip for one.
   */
  public static String keyInScript(String name) {
    String key = normal(name).replaceFirst("^hiveconf:", "");
    boolean setting =
        own(key) != null
            || isOther(key)
            || !key.matches("[\\w.-]+")
            || NearMatch.find(key, keys()).isPresent()
            || keys().stream()
                .flatMap(known -> Stream.of(known.split("\\.", -1)))
                .anyMatch(part ->
                    !part.equals("name") && (key.equals(part) || key.startsWith(part + ".")));
    return setting ? name.strip().replaceFirst("^(?i)hiveconf:", "") : VARIABLE + key;
  }

  /**
   * Returns these settings without a variable, or without a setting of Spark's that changes
   * nothing.
   */
  public Settings withoutOther(String key) {
    Map<String, String> kept = new HashMap<>(others);
    kept.remove(normal(key));
    return new Settings(texts, values, kept);
  }

  /**
   * Returns these settings with the variables of some others, and Spark's settings that change
   * nothing.
   */
  public Settings withOthersOf(Settings source) {
    return new Settings(texts, values, source.others);
  }

  private Settings withOther(String key, String text) {
    Map<String, String> all = new HashMap<>(others);
    all.put(normal(key), text);
    if (all.entrySet().stream()
            .mapToLong(other -> Long.SIZE + other.getKey().length() + other.getValue().length())
            .sum()
        > MOST_OTHERS) {
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED, "Variables may hold a million characters in all.");
    }
    return new Settings(texts, values, all);
  }

  private Settings withOther(String key, String text, BiFunction<String, String, Settings> change) {
    return SparkSettings.translate(normal(key), text.strip())
        .map(same -> change.apply(same.getKey(), same.getValue()))

        // The text is kept to be shown and reset, unless it may name a folder of the host's.
        .map(changed ->
            normal(key).startsWith("spark.sql.") ? changed.withOther(key, text.strip()) : changed)
        .orElseGet(() ->
            withOther(
                key,
                normal(key).startsWith(VARIABLE)
                    ? text
                    : SparkSettings.accept(key.strip(), text.strip())));
  }

  /** Returns these settings with one changed, as when an engine is being configured. */
  public Settings with(String key, String text) {
    if (isOther(key)) {
      return withOther(key, text, this::with);
    }
    Setting<?> setting = named(key);
    Settings changed = new Settings(new HashMap<>(texts), new HashMap<>(values), others);
    changed.values.put(setting.key(), setting.parse(text));
    changed.texts.put(setting.key(), SECRETS.contains(setting) ? HIDDEN : text.strip());
    return changed;
  }

  /** Returns these settings with one changed by a session of the engine that has {@code caps}. */
  public Settings withInSession(String key, String text, Settings caps) {
    if (isOther(key)) {
      return withOther(key, text, (same, value) -> withInSession(same, value, caps));
    }
    Setting<?> setting = named(key);
    if (setting.scope() == ENGINE) {
      throw new WeirException(
          ErrorCode.INVALID_SETTING,
          "`" + setting.key() + "` belongs to the engine: set it when the engine is opened.");
    }
    Settings changed = with(key, text);
    Setting<?> cap =
        setting.equals(QUERY_MEMORY) && caps.find(setting).isEmpty() ? MEMORY : setting;
    if (setting.scope() == CAP && exceeds(changed.get(setting), caps.values.get(cap.key()))) {
      throw new WeirException(
          ErrorCode.INVALID_SETTING,
          "`%s` cannot be '%s': a session cannot raise the engine's `%s` of %s."
              .formatted(setting.key(), text, cap.key(), caps.texts.get(cap.key())));
    }
    return changed;
  }

  private static boolean exceeds(Object value, @Nullable Object cap) {
    return switch (cap) {
      case Long bytes -> (Long) value > bytes;
      case Duration time -> ((Duration) value).compareTo(time) > 0;
      case null, default -> false;
    };
  }

  /** Returns a setting's value, if it was set or has an initial one. */
  @SuppressWarnings("unchecked") // Stored by the same setting's parser.
  public <T> Optional<T> find(Setting<T> setting) {
    return Optional.ofNullable((T) values.get(setting.key()));
  }

  /** Returns a value that is initial, or that the engine fills in when it opens. */
  public <T> T get(Setting<T> setting) {
    return find(setting).orElseThrow();
  }

  /**
   * Returns the key of Weir's that was set through one of Spark's which spells its value otherwise.
   */
  public Optional<String> setThrough(String other) {
    return text(other)
        .flatMap(text -> SparkSettings.translate(normal(other), text))
        .map(Map.Entry::getKey);
  }

  /** Returns a setting as it was written, if it has a value. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(
        isOther(key) ? others.get(normal(key)) : texts.get(named(key).key()));
  }

  /** Returns, as they were written, the settings that belong to a query and not to its engine. */
  public Map<String, String> queryTexts() {
    Map<String, String> own = new HashMap<>(texts);
    own.keySet().removeIf(key -> named(key).scope() == ENGINE);
    return own;
  }

  /** Returns the size of the largest string or binary value that an engine accepts. */
  public int maxValueBytes() {
    return (int) Math.min(256 * Sizes.MIB, find(MEMORY).orElse(Long.MAX_VALUE) / 8);
  }
}
