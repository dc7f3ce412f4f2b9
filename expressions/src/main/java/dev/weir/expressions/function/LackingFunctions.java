package dev.weir.expressions.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.regex.Pattern;

/** Spark's functions that Weir does not have, which are no mistake of the user's. */
public final class LackingFunctions {
  private static final Pattern NESTED =
      Pattern.compile(
          "(try_)?(variant|schema_of|xpath)(_\\w+)?|(from|to)_(xml|avro)|(try_)?parse_json|to_variant_object|vector_\\w+"
              + "|collect_union|histogram_numeric");
  private static final Pattern OTHERS =
      Pattern.compile(
          "count_min_sketch|approx_top_k\\w*|(hll|theta|kll|bitmap|tuple|st)_\\w+|(try_)?reflect|java_method|collat(e|ion)|input_file_block_\\w+"
              + "|current_(path|time)|identifier|counter_diff|(timestamp|unix)_nanos|localtime|version|(try_)?(to|make)_time|time_\\w+");

  /** The functions to which Spark can give other numbers of arguments than Weir takes. */
  private static final Pattern COUNTS = Pattern.compile("(dense_|percent_)?rank/[1-9]");

  private LackingFunctions() {}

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
    if (NESTED.matcher(name).matches() || OTHERS.matcher(name).matches()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "The function `" + name + "` is not supported.");
    }
  }
}
