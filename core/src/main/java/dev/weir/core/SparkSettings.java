package dev.weir.core;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What becomes of those of Spark's settings that are not just another name for one of Weir's. Keys
 * here are in lower case.
 */
final class SparkSettings {
  /** The settings that change answers, each with the values under which Spark does as Weir does. */
  private static final Map<String, String> FIXED =
      fixed(
"""
ansi.enabled true
ansi.enforcereservedkeywords false
ansi.doublequotedidentifiers false
ansi.relationprecedence false
casesensitive false
storeassignmentpolicy ansi
timestamptype timestamp_ltz
mapkeydeduppolicy exception
decimaloperations.allowprecisionloss true
parser.escapedstringliterals false
parser.quotedregexcolumnnames false
groupbyordinal true
orderbyordinal true
groupbyaliases true
retaingroupcolumns true
crossjoin.enabled true
variable.substitute true
function.concatbinaryasstring false
function.eltoutputasstring false
charasvarchar false
datetime.java8api.enabled true
sources.default parquet
sources.partitioncolumntypeinference.enabled true
files.ignorecorruptfiles false
files.ignoremissingfiles false
parquet.binaryasstring false
parquet.int96astimestamp true
parquet.writelegacyformat false
parquet.outputtimestamptype timestamp_micros
parquet.mergeschema true|false
parquet.(datetime|int96)rebasemodein(read|write) corrected|exception
jsongenerator.ignorenullfields true
columnnameofcorruptrecord _corrupt_record
legacy.parquet.(datetime|int96)rebasemodein(read|write) corrected|exception
legacy.(timeparser|cteprecedence)policy corrected|exception
legacy.sizeofnull true|false
""");

  /**
   * The parts of {@code spark.sql} that only tune Spark, or that set up what Weir has no need of.
   */
  private static final Pattern TUNING =
      Pattern.compile(
          "(adaptive|cbo|codegen|optimizer|statistics|execution|inmemorycolumnarstorage|join|shuffle|exchange|ui|repl|debug|pyspark|hive|orc|avro|streaming|thriftserver|catalog|bucketing|constraintpropagation|subexpressionelimination|planchangelog|analyzer|objecthashaggregate|windowexec|sortmergejoinexec|limit|redaction|sort|cache|warehouse)\\..*"
              + "|files\\.(max|min|open)\\w+|sources\\.(bucketing|v2|parallelpartitiondiscovery|commitprotocolclass|filecompressionfactor|usev1sourcelist).*"
              + "|parquet\\.(enable\\w+|\\w*pushdown.*|columnarreaderbatchsize|recordlevelfilter.*|output\\.committer\\.class|respectsummaryfiles)|(csv|json)\\.(filterpushdown|parser\\.columnpruning)\\.enabled"
              + "|extensions|catalogimplementation|pivotmaxvalues|maxplanstringlength|maxmetadatastringlength|defaultsizeinbytes|leafnodedefaultparallelism|maxconcurrentoutputfilewriters|cterecursionrowlimit|queryexecutionlisteners|metadatacachettlseconds|broadcastexchange.*|require\\w+");

  /** Settings outside {@code spark.sql} that change what is read or written, and so are refused. */
  private static final Pattern CHANGES_DATA =
      Pattern.compile(
          "spark\\.files\\.ignore\\w+|spark\\.databricks\\.delta\\.(schema|properties|retention|replacewhere|formatcheck).*|(spark\\.hadoop\\.)?(fs\\.(s3a?\\.(bucket|assumed|encryption|server-side|acl|proxy)|defaultfs|azure|gs)|parquet\\.(crypto|encryption)|mapreduce\\.input).*");

  /** Hive's settings, which scripts carry along, ask for dynamic partitions or tune its jobs. */
  private static final Pattern OTHERS = Pattern.compile("(spark|hive|mapred|mapreduce|tez)\\..+");

  private static final Pattern SECRET = Pattern.compile("secret|password|token|credential|key$");
  private static final Pattern LOCAL_MASTER = Pattern.compile("local\\[(\\d+)(,\\s*\\d+)?]");

  private SparkSettings() {}

  private static Map<String, String> fixed(String lines) {
    return lines
        .lines()
        .map(line -> line.split(" ", 2))
        .collect(
            Collectors.toUnmodifiableMap(parts -> "spark\\.sql\\." + parts[0], parts -> parts[1]));
  }

  static boolean isOne(String key) {
    return OTHERS.matcher(key).matches();
  }

  /** Returns Weir's key and text for a setting that spells its value otherwise. */
  static Optional<Map.Entry<String, String>> translate(String key, String text) {
    Matcher local = LOCAL_MASTER.matcher(text);
    return Optional.ofNullable(
        switch (key) {
          case "spark.master" ->
              local.matches() ? Map.entry(Settings.THREADS.key(), local.group(1)) : null;
          case "spark.local.dir" -> Map.entry(Settings.SPILL_DIR.key(), text.split(",", 2)[0]);
          case "spark.sql.cterecursionlevellimit" ->
              Map.entry(
                  Settings.RECURSION_LIMIT.key(),
                  text.equals("-1") ? Integer.toString(Settings.MOST_LEVELS) : text);
          case "spark.sql.files.maxrecordsperfile" ->
              Map.entry(Settings.FILE_ROWS.key(), text.matches("-\\d+") ? "0" : text);
          case "spark.sql.parquet.compression.codec" ->
              Map.entry(
                  Settings.PARQUET_COMPRESSION.key(),
                  text.equalsIgnoreCase("lz4") ? "lz4_raw" : text);
          default -> null;
        });
  }

  /**
   * Refuses a setting that would change answers, and returns what to show as the value of any
   * other.
   */
  static String accept(String written, String text) {
    String key = written.toLowerCase(Locale.ROOT);
    String same =
        FIXED.entrySet().stream()
            .filter(fixed -> key.matches(fixed.getKey()))
            .map(Map.Entry::getValue)
            .findAny()
            .orElse(key.startsWith("spark.sql.legacy.") ? "false" : null);
    if (same != null && !text.toLowerCase(Locale.ROOT).matches(same)) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "`%s` = %s is not supported: it would change answers, and Weir always does as Spark does with %s."
              .formatted(written, text, same.replace("|", " or ")));
    }
    if (same == null
        && (key.startsWith("spark.sql.")
            ? !TUNING.matcher(key.substring("spark.sql.".length())).matches()
            : CHANGES_DATA.matcher(key).matches())) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "Spark's setting `"
              + written
              + "` is not supported. Leave it out if the job does not depend on it.");
    }
    return SECRET.matcher(key).find() ? Settings.HIDDEN : text;
  }
}
