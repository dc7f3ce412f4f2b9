package dev.weir.expressions.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/** Spark's functions that Weir does not have, which are no mistake of the user's. */
public final class LackingFunctions {
  /** By their kind. A star is any text. */
  private static final SequencedMap<String, String> NAMES = new LinkedHashMap<>();

  static {
    NAMES.put(
        "sketches and bitmaps",
        "approx_top_k* bitmap_* count_min_sketch histogram_numeric hll_* kll_* theta_* tuple_*");
    NAMES.put(
        "XML, Avro and Protobuf",
        "from_avro from_protobuf from_xml schema_of_avro schema_of_xml to_avro to_protobuf to_xml xpath*");
    NAMES.put(
        "VARIANT",
        "is_valid_variant is_variant_null parse_json schema_of_variant* to_variant_object try_parse_json try_variant_* variant_*");
    NAMES.put(
        "TIME and nanoseconds",
        "current_time localtime make_time time time_diff time_from_* time_to_* time_trunc timestamp_nanos to_time try_to_time unix_nanos");
    NAMES.put("geometry and vectors", "st_* vector_*");
    NAMES.put("collations", "collate collation");
    NAMES.put("reflection", "java_method reflect try_reflect");
    NAMES.put(
        "others",
        "collect_union counter_diff current_path identifier input_file_block_* measure version");
  }

  private static final Pattern ANY =
      Pattern.compile(String.join(" ", NAMES.values()).replace(" ", "|").replace("*", "\\w*"));

  /** The functions to which Spark can give other numbers of arguments than Weir takes. */
  private static final Pattern COUNTS = Pattern.compile("(dense_|percent_)?rank/[1-9]");

  private LackingFunctions() {}

  /** Returns their names, parted by spaces, by their kind. */
  public static Map<String, String> families() {
    return Collections.unmodifiableMap(NAMES);
  }

  /** Refuses a form of a function that Weir has in other forms. */
  public static void refuse(String name, int arguments) {
    if (COUNTS.matcher(name + "/" + arguments).matches()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "`%s` is not supported with %d argument%s."
              .formatted(name, arguments, arguments == 1 ? "" : "s"));
    }
  }

  /** Refuses a name that is one of them. */
  public static void refuse(String name) {
    if (name.matches("((pos)?explode|inline)(_outer)?|stack|json_tuple")) {
      throw new WeirException(
          ErrorCode.INVALID_QUERY,
          "`"
              + name
              + "` gives rows, so it must be a whole select item, or follow FROM or LATERAL VIEW.");
    }
    if (ANY.matcher(name).matches()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "The function `" + name + "` is not supported.");
    }
  }
}
