package dev.weir;

import dev.weir.expressions.JavaValues;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.function.UDF0;
import dev.weir.function.UDF1;
import dev.weir.function.UDF10;
import dev.weir.function.UDF2;
import dev.weir.function.UDF3;
import dev.weir.function.UDF4;
import dev.weir.function.UDF5;
import dev.weir.function.UDF6;
import dev.weir.function.UDF7;
import dev.weir.function.UDF8;
import dev.weir.function.UDF9;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes columns. The names are Spark's, and are meant for a static import. */
public final class functions {
  private functions() {}

  // Columns, constants and common calls

  /**
   * Refers to a column as {@code name} or {@code table.name}, or to all as {@code *}. Backticks
   * quote a name that holds a dot.
   */
  public static Column col(String name) {
    return new Column(ColumnNames.parse(name));
  }

  /** Refers to a column, as {@link #col} does. */
  public static Column column(String name) {
    return col(name);
  }

  /** Makes a constant of a Java value. A Column is returned as it is. */
  public static Column lit(@Nullable Object value) {
    return value instanceof Column column
        ? column
        : new Column(new Term.Constant(Literal.of(value), Position.NONE));
  }

  /** Makes a place for a value that each {@link QueryCall} of a prepared query gives. */
  public static Column param(String name, DataType type) {
    return new Column(new Term.Slot(new Parameter(name, type, true), Position.NONE));
  }

  /** Parses a SQL expression. Never build one from text that is not trusted; use {@link #lit}. */
  public static Column expr(String sql) {
    return new Column(Sql.expression(sql));
  }

  // Other functions of SQL, in the forms that Spark gives them

  /** Gives the value at a position, from 1. */
  public static Column elt(Column... indexThenValues) {
    return call("elt", (Object[]) indexThenValues);
  }

  /** Gives text formatted as by {@code format_string}. */
  public static Column printf(Column format, Column... arguments) {
    return call("printf", Stream.concat(Stream.of(format), Stream.of(arguments)).toArray());
  }

  /** Gives 0 in place of null. */
  public static Column zeroifnull(Column value) {
    return call("zeroifnull", value);
  }

  /** Gives null in place of 0. */
  public static Column nullifzero(Column value) {
    return call("nullifzero", value);
  }

  /** Gives whether two values are equal or both null. */
  public static Column equal_null(Column first, Column second) {
    return call("equal_null", first, second);
  }

  /** Gives text in upper case. */
  public static Column ucase(Column text) {
    return call("ucase", text);
  }

  /** Gives text in lower case. */
  public static Column lcase(Column text) {
    return call("lcase", text);
  }

  /** Gives whether text matches a LIKE pattern. */
  public static Column like(Column text, Column pattern) {
    return call("like", text, pattern);
  }

  /** Gives whether text matches a LIKE pattern. */
  public static Column like(Column text, Column pattern, Column escape) {
    return call("like", text, pattern, escape);
  }

  /** Gives whether text matches a LIKE pattern in any case. */
  public static Column ilike(Column text, Column pattern) {
    return call("ilike", text, pattern);
  }

  /** Gives whether text matches a LIKE pattern in any case. */
  public static Column ilike(Column text, Column pattern, Column escape) {
    return call("ilike", text, pattern, escape);
  }

  /** Gives the position of text in a list with commas, or 0. */
  public static Column find_in_set(Column text, Column list) {
    return call("find_in_set", text, list);
  }

  /** Gives whether text holds a part. */
  public static Column contains(Column text, Column part) {
    return call("contains", text, part);
  }

  /** Gives whether text starts with a part. */
  public static Column startswith(Column text, Column start) {
    return call("startswith", text, start);
  }

  /** Gives whether text ends with a part. */
  public static Column endswith(Column text, Column end) {
    return call("endswith", text, end);
  }

  /** Gives the character of a code, modulo 256. */
  public static Column chr(Column code) {
    return call("chr", code);
  }

  /** Gives the number of characters. */
  public static Column character_length(Column text) {
    return call("character_length", text);
  }

  /** Gives the number of characters. */
  public static Column char_length(Column text) {
    return call("char_length", text);
  }

  /** Gives the number of characters. */
  public static Column len(Column text) {
    return call("len", text);
  }

  /** Gives the number of bits. */
  public static Column bit_length(Column text) {
    return call("bit_length", text);
  }

  /** Gives text without spaces, or some characters, at its ends. */
  public static Column btrim(Column text) {
    return call("btrim", text);
  }

  /** Gives text without spaces, or some characters, at its ends. */
  public static Column btrim(Column text, Column characters) {
    return call("btrim", text, characters);
  }

  /** Gives where a part first stands, from 1, or 0. */
  public static Column position(Column part, Column text) {
    return call("position", part, text);
  }

  /** Gives where a part first stands, from 1, or 0. */
  public static Column position(Column part, Column text, Column start) {
    return call("position", part, text, start);
  }

  /** Gives a part of text, counting from 1. */
  public static Column substr(Column text, Column start) {
    return call("substr", text, start);
  }

  /** Gives a part of text, counting from 1. */
  public static Column substr(Column text, Column start, Column length) {
    return call("substr", text, start, length);
  }

  /** Gives text with a part replaced. */
  public static Column overlay(Column text, Column replacement, Column start) {
    return call("overlay", text, replacement, start);
  }

  /** Gives text with a part replaced. */
  public static Column overlay(Column text, Column replacement, Column start, Column length) {
    return call("overlay", text, replacement, start, length);
  }

  /** Gives the first match of a regular expression, or null. */
  public static Column regexp_substr(Column text, Column pattern) {
    return call("regexp_substr", text, pattern);
  }

  /** Gives whether a regular expression is found in text. */
  public static Column regexp_like(Column text, Column pattern) {
    return call("regexp_like", text, pattern);
  }

  /** Gives whether a regular expression is found in text. */
  public static Column regexp(Column text, Column pattern) {
    return call("regexp", text, pattern);
  }

  /** Gives whether a regular expression is found in text. */
  public static Column rlike(Column text, Column pattern) {
    return call("rlike", text, pattern);
  }

  /** Gives a number from 0 up to 1. */
  public static Column random() {
    return call("random");
  }

  /** Gives a number from 0 up to 1. */
  public static Column random(Column seed) {
    return call("random", seed);
  }

  /** Gives the name of a value's type. */
  public static Column typeof(Column value) {
    return call("typeof", value);
  }

  /** Gives the SHA-1 digest in hexadecimal. */
  public static Column sha(Column value) {
    return call("sha", value);
  }

  /** Gives the name of the session's schema. */
  public static Column current_schema() {
    return call("current_schema");
  }

  /** Gives the name of the session's schema. */
  public static Column current_database() {
    return call("current_database");
  }

  /** Gives the name of the catalog. */
  public static Column current_catalog() {
    return call("current_catalog");
  }

  /** Gives the bucket of a histogram that a value falls in. */
  public static Column width_bucket(Column value, Column least, Column most, Column buckets) {
    return call("width_bucket", value, least, most, buckets);
  }

  /** Gives the hyperbolic sine. */
  public static Column sinh(Column value) {
    return call("sinh", value);
  }

  /** Applies {@link #sinh(Column)} to a named column. */
  public static Column sinh(String name) {
    return sinh(col(name));
  }

  /** Gives the hyperbolic cosine. */
  public static Column cosh(Column value) {
    return call("cosh", value);
  }

  /** Applies {@link #cosh(Column)} to a named column. */
  public static Column cosh(String name) {
    return cosh(col(name));
  }

  /** Gives the hyperbolic tangent. */
  public static Column tanh(Column value) {
    return call("tanh", value);
  }

  /** Applies {@link #tanh(Column)} to a named column. */
  public static Column tanh(String name) {
    return tanh(col(name));
  }

  /** Gives the inverse hyperbolic sine. */
  public static Column asinh(Column value) {
    return call("asinh", value);
  }

  /** Applies {@link #asinh(Column)} to a named column. */
  public static Column asinh(String name) {
    return asinh(col(name));
  }

  /** Gives the inverse hyperbolic cosine. */
  public static Column acosh(Column value) {
    return call("acosh", value);
  }

  /** Applies {@link #acosh(Column)} to a named column. */
  public static Column acosh(String name) {
    return acosh(col(name));
  }

  /** Gives the inverse hyperbolic tangent. */
  public static Column atanh(Column value) {
    return call("atanh", value);
  }

  /** Applies {@link #atanh(Column)} to a named column. */
  public static Column atanh(String name) {
    return atanh(col(name));
  }

  /** Gives the secant. */
  public static Column sec(Column value) {
    return call("sec", value);
  }

  /** Gives the cosecant. */
  public static Column csc(Column value) {
    return call("csc", value);
  }

  /** Gives the cotangent. */
  public static Column cot(Column value) {
    return call("cot", value);
  }

  /** Gives -1, 0 or 1. */
  public static Column sign(Column value) {
    return call("sign", value);
  }

  /** Gives the nearest whole number, or of two the even one. */
  public static Column rint(Column value) {
    return call("rint", value);
  }

  /** Applies {@link #rint(Column)} to a named column. */
  public static Column rint(String name) {
    return rint(col(name));
  }

  /** Gives a number rounded up. */
  public static Column ceiling(Column value) {
    return call("ceiling", value);
  }

  /** Gives a number rounded up. */
  public static Column ceiling(Column value, Column scale) {
    return call("ceiling", value, scale);
  }

  /** Gives a power. */
  public static Column power(Column base, Column exponent) {
    return call("power", base, exponent);
  }

  /** Gives a number as it is. */
  public static Column positive(Column value) {
    return call("positive", value);
  }

  /** Gives a number with the other sign. */
  public static Column negative(Column value) {
    return call("negative", value);
  }

  /** Gives the ratio of a circle to its diameter. */
  public static Column pi() {
    return call("pi");
  }

  /** Gives the base of natural logarithms. */
  public static Column e() {
    return call("e");
  }

  /** Gives the natural logarithm. */
  public static Column ln(Column value) {
    return call("ln", value);
  }

  /** Gives the factorial of a number up to 20. */
  public static Column factorial(Column value) {
    return call("factorial", value);
  }

  /** Gives an integer in binary digits. */
  public static Column bin(Column value) {
    return call("bin", value);
  }

  /** Applies {@link #bin(Column)} to a named column. */
  public static Column bin(String name) {
    return bin(col(name));
  }

  /** Gives one bit, counted from the lowest. */
  public static Column getbit(Column value, Column position) {
    return call("getbit", value, position);
  }

  /** Gives one bit, counted from the lowest. */
  public static Column bit_get(Column value, Column position) {
    return call("bit_get", value, position);
  }

  /** Gives the number of bits that are set. */
  public static Column bit_count(Column value) {
    return call("bit_count", value);
  }

  /** Gives the sum, or null if it overflows. */
  public static Column try_sum(Column value) {
    return call("try_sum", value);
  }

  /** Gives the mean, or null if it overflows. */
  public static Column try_avg(Column value) {
    return call("try_avg", value);
  }

  /** Gives whether a condition holds in any row. */
  public static Column any(Column condition) {
    return call("any", condition);
  }

  /** Gives whether a condition holds in any row. */
  public static Column some(Column condition) {
    return call("some", condition);
  }

  /** Gives whether a condition holds in every row. */
  public static Column every(Column condition) {
    return call("every", condition);
  }

  /** Gives the number of pairs with no null. */
  public static Column regr_count(Column y, Column x) {
    return call("regr_count", y, x);
  }

  /** Gives the mean of x in the pairs with no null. */
  public static Column regr_avgx(Column y, Column x) {
    return call("regr_avgx", y, x);
  }

  /** Gives the mean of y in the pairs with no null. */
  public static Column regr_avgy(Column y, Column x) {
    return call("regr_avgy", y, x);
  }

  /** Gives the sum of the squared distances of x from its mean. */
  public static Column regr_sxx(Column y, Column x) {
    return call("regr_sxx", y, x);
  }

  /** Gives the sum of the squared distances of y from its mean. */
  public static Column regr_syy(Column y, Column x) {
    return call("regr_syy", y, x);
  }

  /** Gives the sum of the products of both distances. */
  public static Column regr_sxy(Column y, Column x) {
    return call("regr_sxy", y, x);
  }

  /** Gives the slope of the least-squares line. */
  public static Column regr_slope(Column y, Column x) {
    return call("regr_slope", y, x);
  }

  /** Gives the intercept of the least-squares line. */
  public static Column regr_intercept(Column y, Column x) {
    return call("regr_intercept", y, x);
  }

  /** Gives the coefficient of determination. */
  public static Column regr_r2(Column y, Column x) {
    return call("regr_r2", y, x);
  }

  /** Gives the values that are not null, joined as text. */
  public static Column listagg(Column value) {
    return call("listagg", value);
  }

  /** Gives the values that are not null, joined as text. */
  public static Column listagg(Column value, Column separator) {
    return call("listagg", value, separator);
  }

  /** Gives the values that are not null, joined as text. */
  public static Column string_agg(Column value) {
    return call("string_agg", value);
  }

  /** Gives the values that are not null, joined as text. */
  public static Column string_agg(Column value, Column separator) {
    return call("string_agg", value, separator);
  }

  /** Gives the sample standard deviation. */
  public static Column std(Column value) {
    return call("std", value);
  }

  /** Gives the skewness. */
  public static Column skewness(Column value) {
    return call("skewness", value);
  }

  /** Applies {@link #skewness(Column)} to a named column. */
  public static Column skewness(String name) {
    return skewness(col(name));
  }

  /** Gives the excess kurtosis. */
  public static Column kurtosis(Column value) {
    return call("kurtosis", value);
  }

  /** Applies {@link #kurtosis(Column)} to a named column. */
  public static Column kurtosis(String name) {
    return kurtosis(col(name));
  }

  /** Gives the first value that reaches a fraction of them all. */
  public static Column approx_percentile(Column value, Column fraction, Column accuracy) {
    return call("approx_percentile", value, fraction, accuracy);
  }

  /** Gives the commonest value, and of several the least. */
  public static Column mode(Column value) {
    return call("mode", value);
  }

  /** Gives the commonest value, and of several the least. */
  public static Column mode(Column value, boolean deterministic) {
    return call("mode", value, deterministic);
  }

  /** Gives the value of the first row. */
  public static Column first_value(Column value) {
    return call("first_value", value);
  }

  /** Gives the value of the first row. */
  public static Column first_value(Column value, Column ignoreNulls) {
    return call("first_value", value, ignoreNulls);
  }

  /** Gives the value of the last row. */
  public static Column last_value(Column value) {
    return call("last_value", value);
  }

  /** Gives the value of the last row. */
  public static Column last_value(Column value, Column ignoreNulls) {
    return call("last_value", value, ignoreNulls);
  }

  /** Joins the distinct values that are not null. */
  public static Column listagg_distinct(Column value) {
    return Column.call("listagg", true, value);
  }

  /** Joins the distinct values that are not null. */
  public static Column listagg_distinct(Column value, Column separator) {
    return Column.call("listagg", true, value, separator);
  }

  // Callers' own functions

  /** Makes a function of 0 objects that columns can call. */
  public static UserDefinedFunction udf(UDF0<?> function, DataType result) {
    return UserFunctions.unnamed(UDF0.class, function, result);
  }

  /** Makes a function of 1 object that columns can call. */
  public static <T1 extends @Nullable Object> UserDefinedFunction udf(
      UDF1<T1, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF1.class, function, result);
  }

  /** Makes a function of 2 objects that columns can call. */
  public static <T1 extends @Nullable Object, T2 extends @Nullable Object> UserDefinedFunction udf(
      UDF2<T1, T2, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF2.class, function, result);
  }

  /** Makes a function of 3 objects that columns can call. */
  public static <
          T1 extends @Nullable Object, T2 extends @Nullable Object, T3 extends @Nullable Object>
      UserDefinedFunction udf(UDF3<T1, T2, T3, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF3.class, function, result);
  }

  /** Makes a function of 4 objects that columns can call. */
  public static <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object>
      UserDefinedFunction udf(UDF4<T1, T2, T3, T4, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF4.class, function, result);
  }

  /** Makes a function of 5 objects that columns can call. */
  public static <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object>
      UserDefinedFunction udf(UDF5<T1, T2, T3, T4, T5, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF5.class, function, result);
  }

  /** Makes a function of 6 objects that columns can call. */
  public static <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object>
      UserDefinedFunction udf(UDF6<T1, T2, T3, T4, T5, T6, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF6.class, function, result);
  }

  /** Makes a function of 7 objects that columns can call. */
  public static <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object>
      UserDefinedFunction udf(UDF7<T1, T2, T3, T4, T5, T6, T7, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF7.class, function, result);
  }

  /** Makes a function of 8 objects that columns can call. */
  public static <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object,
          T8 extends @Nullable Object>
      UserDefinedFunction udf(UDF8<T1, T2, T3, T4, T5, T6, T7, T8, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF8.class, function, result);
  }

  /** Makes a function of 9 objects that columns can call. */
  public static <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object,
          T8 extends @Nullable Object,
          T9 extends @Nullable Object>
      UserDefinedFunction udf(
          UDF9<T1, T2, T3, T4, T5, T6, T7, T8, T9, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF9.class, function, result);
  }

  /** Makes a function of 10 objects that columns can call. */
  public static <
          T1 extends @Nullable Object,
          T2 extends @Nullable Object,
          T3 extends @Nullable Object,
          T4 extends @Nullable Object,
          T5 extends @Nullable Object,
          T6 extends @Nullable Object,
          T7 extends @Nullable Object,
          T8 extends @Nullable Object,
          T9 extends @Nullable Object,
          T10 extends @Nullable Object>
      UserDefinedFunction udf(
          UDF10<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, ?> function, DataType result) {
    return UserFunctions.unnamed(UDF10.class, function, result);
  }

  /** Calls a registered function, as {@link #call_function} does. */
  public static Column callUDF(String name, Column... arguments) {
    return call_function(name, arguments);
  }

  /** Calls a registered function, as {@link #call_function} does. */
  public static Column call_udf(String name, Column... arguments) {
    return call_function(name, arguments);
  }

  /** Calls any function of SQL by its name. */
  public static Column call_function(String name, Column... arguments) {
    return call(name.toLowerCase(Locale.ROOT), (Object[]) arguments);
  }

  /** Asks the next join to broadcast a DataFrame, whatever size it seems to be. */
  public static DataFrame broadcast(DataFrame frame) {
    return frame.hint("broadcast");
  }

  /** Asks the next join to broadcast some objects. */
  public static <T> Dataset<T> broadcast(Dataset<T> frame) {
    return frame.hint("broadcast");
  }

  /** Sorts by a named column, as {@link Column#asc} does. */
  public static Column asc(String name) {
    return col(name).asc();
  }

  /** Sorts by a named column, as {@link Column#asc_nulls_first} does. */
  public static Column asc_nulls_first(String name) {
    return col(name).asc_nulls_first();
  }

  /** Sorts by a named column, as {@link Column#asc_nulls_last} does. */
  public static Column asc_nulls_last(String name) {
    return col(name).asc_nulls_last();
  }

  /** Sorts by a named column, as {@link Column#desc} does. */
  public static Column desc(String name) {
    return col(name).desc();
  }

  /** Sorts by a named column, as {@link Column#desc_nulls_first} does. */
  public static Column desc_nulls_first(String name) {
    return col(name).desc_nulls_first();
  }

  /** Sorts by a named column, as {@link Column#desc_nulls_last} does. */
  public static Column desc_nulls_last(String name) {
    return col(name).desc_nulls_last();
  }

  /**
   * Starts a choice that {@link Column#when} continues. Without {@link Column#otherwise}, other
   * rows give null.
   */
  public static Column when(Column condition, @Nullable Object value) {
    return call("case", condition, value);
  }

  /** Gives logical NOT. */
  public static Column not(Column column) {
    return call("not", column);
  }

  /** Tests for null. */
  public static Column isnull(Column column) {
    return call("isnull", column);
  }

  /** Changes the sign. */
  public static Column negate(Column column) {
    return call("negative", column);
  }

  /** Gives the absolute value. */
  public static Column abs(Column column) {
    return call("abs", column);
  }

  /** Counts a string's characters, or a binary value's bytes. */
  public static Column length(Column column) {
    return call("length", column);
  }

  /** Changes to upper case. */
  public static Column upper(Column column) {
    return call("upper", column);
  }

  /** Changes to lower case. */
  public static Column lower(Column column) {
    return call("lower", column);
  }

  /** Rounds to a whole number, with halves away from zero. */
  public static Column round(Column column) {
    return call("round", column);
  }

  /** Rounds to some places after the point, or before it if negative. */
  public static Column round(Column column, int places) {
    return call("round", column, places);
  }

  /** Gives a remainder that is not negative when the divisor is positive. */
  public static Column pmod(Column dividend, Column divisor) {
    return call("pmod", dividend, divisor);
  }

  /** Gives the first value that is not null. */
  public static Column coalesce(Column... columns) {
    return call("coalesce", (Object[]) columns);
  }

  /** Joins strings; null if any is null. */
  public static Column concat(Column... columns) {
    return call("concat", (Object[]) columns);
  }

  /** Gives Spark's 32-bit Murmur3 hash, by which {@code repartition} places rows. */
  public static Column hash(Column... columns) {
    return call("hash", (Object[]) columns);
  }

  /** Gives Spark's 64-bit xxHash. */
  public static Column xxhash64(Column... columns) {
    return call("xxhash64", (Object[]) columns);
  }

  /** Gives some characters, from a position that counts from 1, or from the end if negative. */
  public static Column substring(Column column, int position, int length) {
    return column.substr(position, length);
  }

  /** Pads on the left to a length, or cuts to it. */
  public static Column lpad(Column column, int length, String pad) {
    return call("lpad", column, length, pad);
  }

  /** Pads on the right to a length, or cuts to it. */
  public static Column rpad(Column column, int length, String pad) {
    return call("rpad", column, length, pad);
  }

  /** Repeats a string. */
  public static Column repeat(Column column, int times) {
    return call("repeat", column, times);
  }

  /** Gives the number of the partition that a row is in. */
  public static Column spark_partition_id() {
    return call("spark_partition_id");
  }

  // Aggregates and window functions

  /** Counts the values that are not null, or with {@code *} the rows. */
  public static Column count(Column column) {
    return call("count", column);
  }

  /** Applies {@link #count(Column)} to a named column. */
  public static Column count(String name) {
    return count(col(name));
  }

  /** Adds up the values; null if there are none. */
  public static Column sum(Column column) {
    return call("sum", column);
  }

  /** Applies {@link #sum(Column)} to a named column. */
  public static Column sum(String name) {
    return sum(col(name));
  }

  /** Averages the values; null if there are none. */
  public static Column avg(Column column) {
    return call("avg", column);
  }

  /** Applies {@link #avg(Column)} to a named column. */
  public static Column avg(String name) {
    return avg(col(name));
  }

  /** Finds the least value. */
  public static Column min(Column column) {
    return call("min", column);
  }

  /** Applies {@link #min(Column)} to a named column. */
  public static Column min(String name) {
    return min(col(name));
  }

  /** Finds the greatest value. */
  public static Column max(Column column) {
    return call("max", column);
  }

  /** Applies {@link #max(Column)} to a named column. */
  public static Column max(String name) {
    return max(col(name));
  }

  /** Averages the values, as {@link #avg(Column)} does. */
  public static Column mean(Column column) {
    return avg(column);
  }

  /** Averages a named column. */
  public static Column mean(String name) {
    return avg(name);
  }

  /** Counts the distinct combinations of values in which none is null. */
  public static Column count_distinct(Column first, Column... more) {
    return Column.call("count", true, Stream.concat(Stream.of(first), Stream.of(more)).toArray());
  }

  /** Counts distinct values, as {@link #count_distinct} does. */
  public static Column countDistinct(Column first, Column... more) {
    return count_distinct(first, more);
  }

  /** Counts the distinct values of named columns. */
  public static Column countDistinct(String first, String... more) {
    return Column.call("count", true, (Object[]) ColumnNames.columns(first, more));
  }

  /** Adds up the distinct values. */
  public static Column sum_distinct(Column column) {
    return Column.call("sum", true, column);
  }

  /** Gives the value of the first row, null or not. */
  public static Column first(Column column) {
    return call("first", column);
  }

  /** Applies {@link #first(Column)} to a named column. */
  public static Column first(String name) {
    return first(col(name));
  }

  /** Gives the value of the last row, null or not. */
  public static Column last(Column column) {
    return call("last", column);
  }

  /** Applies {@link #last(Column)} to a named column. */
  public static Column last(String name) {
    return last(col(name));
  }

  /** Gives the standard deviation of a sample. */
  public static Column stddev(Column column) {
    return call("stddev", column);
  }

  /** Applies {@link #stddev(Column)} to a named column. */
  public static Column stddev(String name) {
    return stddev(col(name));
  }

  /** Gives the variance of a sample. */
  public static Column variance(Column column) {
    return call("variance", column);
  }

  /** Applies {@link #variance(Column)} to a named column. */
  public static Column variance(String name) {
    return variance(col(name));
  }

  /** Estimates the number of distinct values, in little memory. */
  public static Column approx_count_distinct(Column column) {
    return call("approx_count_distinct", column);
  }

  /** Applies {@link #approx_count_distinct(Column)} to a named column. */
  public static Column approx_count_distinct(String name) {
    return approx_count_distinct(col(name));
  }

  /** Gives the value of some row. */
  public static Column any_value(Column column) {
    return call("any_value", column);
  }

  /** Gives the standard deviation of a sample. */
  public static Column stddev_samp(Column column) {
    return call("stddev_samp", column);
  }

  /** Gives the standard deviation of a population. */
  public static Column stddev_pop(Column column) {
    return call("stddev_pop", column);
  }

  /** Gives the variance of a sample. */
  public static Column var_samp(Column column) {
    return call("var_samp", column);
  }

  /** Gives the variance of a population. */
  public static Column var_pop(Column column) {
    return call("var_pop", column);
  }

  /** Counts the rows for which a condition is true. */
  public static Column count_if(Column column) {
    return call("count_if", column);
  }

  /** Tests whether every value is true. */
  public static Column bool_and(Column column) {
    return call("bool_and", column);
  }

  /** Tests whether any value is true. */
  public static Column bool_or(Column column) {
    return call("bool_or", column);
  }

  /** Gives the bits that every value has. */
  public static Column bit_and(Column column) {
    return call("bit_and", column);
  }

  /** Gives the bits that any value has. */
  public static Column bit_or(Column column) {
    return call("bit_or", column);
  }

  /** Gives the bits that an odd number of values have. */
  public static Column bit_xor(Column column) {
    return call("bit_xor", column);
  }

  /** Gives the exact median, as a double. */
  public static Column median(Column column) {
    return call("median", column);
  }

  /** Gives 1 where a rollup or cube leaves a key out, and else 0. */
  public static Column grouping(Column column) {
    return call("grouping", column);
  }

  /** Applies {@link #grouping(Column)} to a named column. */
  public static Column grouping(String name) {
    return grouping(col(name));
  }

  /** Gives the first value, perhaps skipping nulls. */
  public static Column first(Column column, boolean ignoreNulls) {
    return call("first", column, ignoreNulls);
  }

  /** Gives the last value, perhaps skipping nulls. */
  public static Column last(Column column, boolean ignoreNulls) {
    return call("last", column, ignoreNulls);
  }

  /** Returns a named column's first value, or its first that is not null. */
  public static Column first(String name, boolean ignoreNulls) {
    return first(col(name), ignoreNulls);
  }

  /** Returns a named column's last value, or its last that is not null. */
  public static Column last(String name, boolean ignoreNulls) {
    return last(col(name), ignoreNulls);
  }

  /** Gives the value of a row with the least ordering. */
  public static Column min_by(Column value, Column ordering) {
    return call("min_by", value, ordering);
  }

  /** Gives the value of a row with the greatest ordering. */
  public static Column max_by(Column value, Column ordering) {
    return call("max_by", value, ordering);
  }

  /** Gives Pearson's correlation. */
  public static Column corr(Column first, Column second) {
    return call("corr", first, second);
  }

  /** Gives the covariance of a sample. */
  public static Column covar_samp(Column first, Column second) {
    return call("covar_samp", first, second);
  }

  /** Gives the covariance of a population. */
  public static Column covar_pop(Column first, Column second) {
    return call("covar_pop", first, second);
  }

  /** Gives the exact percentile for a fraction from 0 to 1, between two values if need be. */
  public static Column percentile(Column column, Column fraction) {
    return call("percentile", column, fraction);
  }

  /**
   * Gives the first value that a fraction of all are at or below. It is exact, whatever the
   * accuracy.
   */
  public static Column percentile_approx(Column column, Column fraction, Column accuracy) {
    return call("percentile_approx", column, fraction, accuracy);
  }

  /** Gives a bit for each key of a rollup or cube, set where it is left out. */
  public static Column grouping_id(Column... keys) {
    return call("grouping_id", (Object[]) keys);
  }

  /** Numbers a window's rows from 1. */
  public static Column row_number() {
    return call("row_number");
  }

  /** Ranks from 1, with a gap after ties. */
  public static Column rank() {
    return call("rank");
  }

  /** Ranks from 1, with no gaps. */
  public static Column dense_rank() {
    return call("dense_rank");
  }

  /** Gives the rank on a scale from 0 to 1. */
  public static Column percent_rank() {
    return call("percent_rank");
  }

  /** Gives the share of rows up to the last peer. */
  public static Column cume_dist() {
    return call("cume_dist");
  }

  /** Gives numbers that rise in the rows' order, with gaps. */
  public static Column monotonically_increasing_id() {
    return call("monotonically_increasing_id");
  }

  /** Divides the rows, in order, into tiles of nearly equal size. */
  public static Column ntile(int tiles) {
    return call("ntile", tiles);
  }

  /** Gives the value some rows before, or null. */
  public static Column lag(Column column, int rows) {
    return call("lag", column, rows);
  }

  /** Gives the value of a named column some rows before, or null. */
  public static Column lag(String name, int rows) {
    return call("lag", col(name), rows);
  }

  /** Gives the value some rows before, or a default if there is no such row. */
  public static Column lag(Column column, int rows, @Nullable Object otherwise) {
    return call("lag", column, rows, otherwise);
  }

  /** Gives the value some rows before, perhaps counting only those that are not null. */
  public static Column lag(
      Column column, int rows, @Nullable Object otherwise, boolean ignoreNulls) {
    return lag(column, rows, otherwise).ignoringNulls(ignoreNulls);
  }

  /** Gives the value some rows after, or null. */
  public static Column lead(Column column, int rows) {
    return call("lead", column, rows);
  }

  /** Gives the value of a named column some rows after, or null. */
  public static Column lead(String name, int rows) {
    return call("lead", col(name), rows);
  }

  /** Gives the value some rows after, or a default if there is no such row. */
  public static Column lead(Column column, int rows, @Nullable Object otherwise) {
    return call("lead", column, rows, otherwise);
  }

  /** Gives the value some rows after, perhaps counting only those that are not null. */
  public static Column lead(
      Column column, int rows, @Nullable Object otherwise, boolean ignoreNulls) {
    return lead(column, rows, otherwise).ignoringNulls(ignoreNulls);
  }

  /** Gives a value of the frame, counting from 1. */
  public static Column nth_value(Column column, int position) {
    return call("nth_value", column, position);
  }

  /** Gives a value of the frame, perhaps counting only those that are not null. */
  public static Column nth_value(Column column, int position, boolean ignoreNulls) {
    return nth_value(column, position).ignoringNulls(ignoreNulls);
  }

  static Column call(String function, @Nullable Object... arguments) {
    return Column.call(function, false, arguments);
  }

  // Numbers and nulls

  /** Gives the square root. */
  public static Column sqrt(Column column) {
    return call("sqrt", column);
  }

  /** Gives the cube root. */
  public static Column cbrt(Column column) {
    return call("cbrt", column);
  }

  /** Raises e to a power. */
  public static Column exp(Column column) {
    return call("exp", column);
  }

  /** Raises e to a power, and subtracts one. */
  public static Column expm1(Column column) {
    return call("expm1", column);
  }

  /** Gives the natural logarithm, or null at or below zero. */
  public static Column log(Column column) {
    return call("log", column);
  }

  /** Gives the logarithm to a base. */
  public static Column log(double base, Column column) {
    return call("log", base, column);
  }

  /** Gives the logarithm to base 10. */
  public static Column log10(Column column) {
    return call("log10", column);
  }

  /** Gives the logarithm to base 2. */
  public static Column log2(Column column) {
    return call("log2", column);
  }

  /** Gives the natural logarithm of one more than a number. */
  public static Column log1p(Column column) {
    return call("log1p", column);
  }

  /** Raises a number to a power. */
  public static Column pow(Column base, Column exponent) {
    return call("pow", base, exponent);
  }

  /** Raises a number to a constant power. */
  public static Column pow(Column base, double exponent) {
    return call("pow", base, exponent);
  }

  /** Gives the length of a right triangle's longest side. */
  public static Column hypot(Column first, Column second) {
    return call("hypot", first, second);
  }

  /** Gives the sine of an angle in radians. */
  public static Column sin(Column column) {
    return call("sin", column);
  }

  /** Gives the cosine of an angle in radians. */
  public static Column cos(Column column) {
    return call("cos", column);
  }

  /** Gives the tangent of an angle in radians. */
  public static Column tan(Column column) {
    return call("tan", column);
  }

  /** Gives the inverse sine. */
  public static Column asin(Column column) {
    return call("asin", column);
  }

  /** Gives the inverse cosine. */
  public static Column acos(Column column) {
    return call("acos", column);
  }

  /** Gives the inverse tangent. */
  public static Column atan(Column column) {
    return call("atan", column);
  }

  /** Gives the angle of a point. */
  public static Column atan2(Column y, Column x) {
    return call("atan2", y, x);
  }

  /** Converts radians to degrees. */
  public static Column degrees(Column column) {
    return call("degrees", column);
  }

  /** Converts degrees to radians. */
  public static Column radians(Column column) {
    return call("radians", column);
  }

  /** Gives -1, 0 or 1. */
  public static Column signum(Column column) {
    return call("signum", column);
  }

  /** Rounds up to a whole number. */
  public static Column ceil(Column column) {
    return call("ceil", column);
  }

  /** Rounds up to a constant number of places. */
  public static Column ceil(Column column, Column places) {
    return call("ceil", column, places);
  }

  /** Rounds down to a whole number. */
  public static Column floor(Column column) {
    return call("floor", column);
  }

  /** Rounds down to a constant number of places. */
  public static Column floor(Column column, Column places) {
    return call("floor", column, places);
  }

  /** Rounds to a whole number, and halves to the even one. */
  public static Column bround(Column column) {
    return call("bround", column);
  }

  /** Rounds to some places, and halves to the even digit. */
  public static Column bround(Column column, int places) {
    return call("bround", column, places);
  }

  /** Gives the largest value that is not null. */
  public static Column greatest(Column... columns) {
    return call("greatest", (Object[]) columns);
  }

  /** Gives the smallest value that is not null. */
  public static Column least(Column... columns) {
    return call("least", (Object[]) columns);
  }

  /** Adds, giving null on overflow. */
  public static Column try_add(Column left, Column right) {
    return call("try_add", left, right);
  }

  /** Subtracts, giving null on overflow. */
  public static Column try_subtract(Column left, Column right) {
    return call("try_subtract", left, right);
  }

  /** Multiplies, giving null on overflow. */
  public static Column try_multiply(Column left, Column right) {
    return call("try_multiply", left, right);
  }

  /** Divides, giving null on overflow or by zero. */
  public static Column try_divide(Column left, Column right) {
    return call("try_divide", left, right);
  }

  /** Gives a random number from 0 up to 1. */
  public static Column rand() {
    return call("rand");
  }

  /** Gives the random numbers that Spark gives for a seed and a partition. */
  public static Column rand(long seed) {
    return call("rand", seed);
  }

  /** Gives a standard normal random number. */
  public static Column randn() {
    return call("randn");
  }

  /** Gives standard normal random numbers from a seed. */
  public static Column randn(long seed) {
    return call("randn", seed);
  }

  /** Shifts bits left. */
  public static Column shiftleft(Column column, int places) {
    return call("shiftleft", column, places);
  }

  /** Shifts bits right, keeping the sign. */
  public static Column shiftright(Column column, int places) {
    return call("shiftright", column, places);
  }

  /** Shifts bits right, bringing in zeros. */
  public static Column shiftrightunsigned(Column column, int places) {
    return call("shiftrightunsigned", column, places);
  }

  /** Tests for NaN; false for a null. */
  public static Column isnan(Column column) {
    return call("isnan", column);
  }

  /** Tests for a value. */
  public static Column isnotnull(Column column) {
    return call("isnotnull", column);
  }

  /** Replaces NaN. */
  public static Column nanvl(Column column, Column otherwise) {
    return call("nanvl", column, otherwise);
  }

  /** Replaces null. */
  public static Column nvl(Column column, Column otherwise) {
    return call("nvl", column, otherwise);
  }

  /** Replaces null, as {@link #nvl} does. */
  public static Column ifnull(Column column, Column otherwise) {
    return call("ifnull", column, otherwise);
  }

  /** Chooses by whether a value is null. */
  public static Column nvl2(Column column, Column present, Column absent) {
    return call("nvl2", column, present, absent);
  }

  /** Gives null where two values are equal, and else the first. */
  public static Column nullif(Column column, Column other) {
    return call("nullif", column, other);
  }

  // Strings and bytes

  /** Removes spaces from both ends. */
  public static Column trim(Column column) {
    return call("trim", column);
  }

  /** Removes spaces from the start. */
  public static Column ltrim(Column column) {
    return call("ltrim", column);
  }

  /** Removes spaces from the end. */
  public static Column rtrim(Column column) {
    return call("rtrim", column);
  }

  /** Removes any of some characters from both ends. */
  public static Column trim(Column column, String characters) {
    return call("trim", characters, column);
  }

  /** Removes any of some characters from the start. */
  public static Column ltrim(Column column, String characters) {
    return call("ltrim", characters, column);
  }

  /** Removes any of some characters from the end. */
  public static Column rtrim(Column column, String characters) {
    return call("rtrim", characters, column);
  }

  /** Joins the strings that are not null, with a separator. */
  public static Column concat_ws(String separator, Column... columns) {
    return call("concat_ws", Stream.concat(Stream.of(separator), Stream.of(columns)).toArray());
  }

  /** Gives the position of a part, from 1, or 0 if it is absent. */
  public static Column instr(Column column, String part) {
    return call("instr", column, part);
  }

  /** Gives the position of a part, as {@link #instr} does. */
  public static Column locate(String part, Column column) {
    return call("locate", part, column);
  }

  /** Gives the position of a part at or after a position. */
  public static Column locate(String part, Column column, int from) {
    return call("locate", part, column, from);
  }

  /** Replaces every occurrence of a part. */
  public static Column replace(Column column, Column part, Column other) {
    return call("replace", column, part, other);
  }

  /** Replaces each of some characters with the one at its place in another string. */
  public static Column translate(Column column, String from, String to) {
    return call("translate", column, from, to);
  }

  /** Gives one field, counted from 1, or from the end if negative. */
  public static Column split_part(Column column, Column separator, Column number) {
    return call("split_part", column, separator, number);
  }

  /** Gives what comes before some separators, or after them if the count is negative. */
  public static Column substring_index(Column column, String separator, int count) {
    return call("substring_index", column, separator, count);
  }

  /** Gives the first characters. */
  public static Column left(Column column, Column length) {
    return call("left", column, length);
  }

  /** Gives the last characters. */
  public static Column right(Column column, Column length) {
    return call("right", column, length);
  }

  /** Reverses the characters. */
  public static Column reverse(Column column) {
    return call("reverse", column);
  }

  /** Makes each word start with a capital. */
  public static Column initcap(Column column) {
    return call("initcap", column);
  }

  /** Gives the code of the first character. */
  public static Column ascii(Column column) {
    return call("ascii", column);
  }

  /** Counts bytes. */
  public static Column octet_length(Column column) {
    return call("octet_length", column);
  }

  /** Gives the edit distance. */
  public static Column levenshtein(Column left, Column right) {
    return call("levenshtein", left, right);
  }

  /** Gives a group of the first match, or an empty string. */
  public static Column regexp_extract(Column column, String pattern, int group) {
    return call("regexp_extract", column, pattern, group);
  }

  /** Replaces every match; $1 in the replacement is the first group. */
  public static Column regexp_replace(Column column, String pattern, String replacement) {
    return call("regexp_replace", column, pattern, replacement);
  }

  /** Counts matches. */
  public static Column regexp_count(Column column, Column pattern) {
    return call("regexp_count", column, pattern);
  }

  /** Writes bytes or an integer in hexadecimal. */
  public static Column hex(Column column) {
    return call("hex", column);
  }

  /** Reads hexadecimal as bytes, or gives null. */
  public static Column unhex(Column column) {
    return call("unhex", column);
  }

  /** Writes bytes in Base64. */
  public static Column base64(Column column) {
    return call("base64", column);
  }

  /** Reads Base64 as bytes. */
  public static Column unbase64(Column column) {
    return call("unbase64", column);
  }

  /** Gives the MD5 digest in hexadecimal. */
  public static Column md5(Column column) {
    return call("md5", column);
  }

  /** Gives the SHA-1 digest in hexadecimal. */
  public static Column sha1(Column column) {
    return call("sha1", column);
  }

  /** Gives the SHA-2 digest of 224, 256, 384 or 512 bits in hexadecimal. */
  public static Column sha2(Column column, int bits) {
    return call("sha2", column, bits);
  }

  /** Writes a number with commas between thousands, rounded half-even to some decimals. */
  public static Column format_number(Column column, int decimals) {
    return call("format_number", column, decimals);
  }

  /** Fills a pattern of {@link java.util.Formatter} with values. */
  public static Column format_string(String pattern, Column... values) {
    return call("format_string", Stream.concat(Stream.of(pattern), Stream.of(values)).toArray());
  }

  /** Writes a number, given as digits of one base, in another. */
  public static Column conv(Column column, int fromBase, int toBase) {
    return call("conv", column, fromBase, toBase);
  }

  /** Gives each row a random UUID, which is not fit to be a secret. */
  public static Column uuid() {
    return call("uuid");
  }

  /** Gives the CRC-32 checksum. */
  public static Column crc32(Column column) {
    return call("crc32", column);
  }

  // Dates and timestamps

  /** Gives the year. */
  public static Column year(Column column) {
    return call("year", column);
  }

  /** Gives the quarter, from 1. */
  public static Column quarter(Column column) {
    return call("quarter", column);
  }

  /** Gives the month, from 1. */
  public static Column month(Column column) {
    return call("month", column);
  }

  /** Gives the day of the month. */
  public static Column dayofmonth(Column column) {
    return call("dayofmonth", column);
  }

  /** Gives the day of the month, as {@link #dayofmonth} does. */
  public static Column day(Column column) {
    return call("day", column);
  }

  /** Gives the day of the year, from 1. */
  public static Column dayofyear(Column column) {
    return call("dayofyear", column);
  }

  /** Gives 1 for Sunday to 7 for Saturday. */
  public static Column dayofweek(Column column) {
    return call("dayofweek", column);
  }

  /** Gives 0 for Monday to 6 for Sunday. */
  public static Column weekday(Column column) {
    return call("weekday", column);
  }

  /** Gives the week as ISO 8601 numbers it. */
  public static Column weekofyear(Column column) {
    return call("weekofyear", column);
  }

  /** Gives the hour in UTC. */
  public static Column hour(Column column) {
    return call("hour", column);
  }

  /** Gives the minute. */
  public static Column minute(Column column) {
    return call("minute", column);
  }

  /** Gives the whole second. */
  public static Column second(Column column) {
    return call("second", column);
  }

  /** Gives the day in UTC on which the query starts. */
  public static Column current_date() {
    return call("current_date");
  }

  /** Gives the time at which the query starts. */
  public static Column current_timestamp() {
    return call("current_timestamp");
  }

  /** Adds a constant number of days. */
  public static Column date_add(Column column, int days) {
    return call("date_add", column, days);
  }

  /** Adds days. */
  public static Column date_add(Column column, Column days) {
    return call("date_add", column, days);
  }

  /** Subtracts a constant number of days. */
  public static Column date_sub(Column column, int days) {
    return call("date_sub", column, days);
  }

  /** Subtracts days. */
  public static Column date_sub(Column column, Column days) {
    return call("date_sub", column, days);
  }

  /** Counts the days between two dates. */
  public static Column datediff(Column end, Column start) {
    return call("datediff", end, start);
  }

  /** Adds months, stopping at the end of a shorter one. */
  public static Column add_months(Column column, int months) {
    return call("add_months", column, months);
  }

  /** Gives the months between two times, taking a month's part as of 31 days. */
  public static Column months_between(Column end, Column start) {
    return call("months_between", end, start);
  }

  /** Gives the last day of the month. */
  public static Column last_day(Column column) {
    return call("last_day", column);
  }

  /** Gives the next date that falls on a day of the week, such as Mon. */
  public static Column next_day(Column column, String weekday) {
    return call("next_day", column, weekday);
  }

  /** Gives the first date of the year, quarter, month or week. */
  public static Column trunc(Column column, String unit) {
    return call("trunc", column, unit);
  }

  /** Gives the timestamp at which a unit, such as the hour, starts. */
  public static Column date_trunc(String unit, Column column) {
    return call("date_trunc", unit, column);
  }

  /** Makes a date, or fails if there is none. */
  public static Column make_date(Column year, Column month, Column day) {
    return call("make_date", year, month, day);
  }

  /** Casts to a date. */
  public static Column to_date(Column column) {
    return call("to_date", column);
  }

  /** Reads a date in a pattern such as dd/MM/yyyy. */
  public static Column to_date(Column column, String pattern) {
    return call("to_date", column, pattern);
  }

  /** Casts to a timestamp. */
  public static Column to_timestamp(Column column) {
    return call("to_timestamp", column);
  }

  /** Reads a timestamp in a pattern such as dd/MM/yyyy HH:mm. */
  public static Column to_timestamp(Column column, String pattern) {
    return call("to_timestamp", column, pattern);
  }

  /** Writes a date or timestamp in a pattern. */
  public static Column date_format(Column column, String pattern) {
    return call("date_format", column, pattern);
  }

  /** Gives the seconds since 1970. */
  public static Column unix_timestamp(Column column) {
    return call("unix_timestamp", column);
  }

  /** Reads a time in a pattern, and gives its seconds since 1970. */
  public static Column unix_timestamp(Column column, String pattern) {
    return call("unix_timestamp", column, pattern);
  }

  /** Adds months, and keeps the day of the month if the new one has it. */
  public static Column add_months(Column date, Column months) {
    return call("add_months", date, months);
  }

  /** Gives what a local time of one zone is in another. */
  public static Column convert_timezone(Column source, Column target, Column time) {
    return call("convert_timezone", source, target, time);
  }

  /** Gives what a local time of the session's zone is in another. */
  public static Column convert_timezone(Column target, Column time) {
    return call("convert_timezone", target, time);
  }

  /** Gives the date of the query. */
  public static Column curdate() {
    return call("curdate");
  }

  /** Gives the session's time zone. */
  public static Column current_timezone() {
    return call("current_timezone");
  }

  /** Gives the time of the query. */
  public static Column now() {
    return call("now");
  }

  /** Gives the time of the query, as a timestamp_ntz. */
  public static Column localtimestamp() {
    return call("localtimestamp");
  }

  /** Gives the time of the query, in seconds since 1970. */
  public static Column unix_timestamp() {
    return call("unix_timestamp");
  }

  /** Counts the days from a start to an end. */
  public static Column date_diff(Column end, Column start) {
    return call("date_diff", end, start);
  }

  /** Adds days. */
  public static Column dateadd(Column date, Column days) {
    return call("dateadd", date, days);
  }

  /** Gives the date that is some days after 1970-01-01. */
  public static Column date_from_unix_date(Column days) {
    return call("date_from_unix_date", days);
  }

  /** Gives a field of a time or an interval. */
  public static Column extract(Column field, Column source) {
    return call("extract", field, source);
  }

  /** Is {@link #extract}. */
  public static Column date_part(Column field, Column source) {
    return call("date_part", field, source);
  }

  /** Is {@link #extract}. */
  public static Column datepart(Column field, Column source) {
    return call("datepart", field, source);
  }

  /** Gives the first three letters of a date's weekday. */
  public static Column dayname(Column date) {
    return call("dayname", date);
  }

  /** Gives the first three letters of a date's month. */
  public static Column monthname(Column date) {
    return call("monthname", date);
  }

  /** Counts the months from a start to an end, perhaps rounded to 8 digits. */
  public static Column months_between(Column end, Column start, boolean rounded) {
    return call("months_between", end, start, rounded);
  }

  /** Gives the first later date that is some day of the week. */
  public static Column next_day(Column date, Column weekday) {
    return call("next_day", date, weekday);
  }

  /** Moves a time ahead by a zone's offset. */
  public static Column from_utc_timestamp(Column time, Column zone) {
    return call("from_utc_timestamp", time, zone);
  }

  /** Moves a time back by a zone's offset. */
  public static Column to_utc_timestamp(Column time, Column zone) {
    return call("to_utc_timestamp", time, zone);
  }

  /** Makes an interval of days, hours, minutes and seconds, of which the last may be left out. */
  public static Column make_dt_interval(Column... fields) {
    return call("make_dt_interval", (Object[]) fields);
  }

  /** Makes an interval of years and months, of which the last may be left out. */
  public static Column make_ym_interval(Column... fields) {
    return call("make_ym_interval", (Object[]) fields);
  }

  /**
   * Makes an interval of years, months, weeks, days, hours, minutes and seconds, of which the last
   * may be left out.
   */
  public static Column make_interval(Column... fields) {
    return call("make_interval", (Object[]) fields);
  }

  /** Is {@link #make_interval}, with null for an overflow. */
  public static Column try_make_interval(Column... fields) {
    return call("try_make_interval", (Object[]) fields);
  }

  /** Makes a timestamp of a year, month, day, hour, minute, second and perhaps a zone. */
  public static Column make_timestamp(Column... fields) {
    return call("make_timestamp", (Object[]) fields);
  }

  /** Is {@link #make_timestamp}. */
  public static Column make_timestamp_ltz(Column... fields) {
    return call("make_timestamp_ltz", (Object[]) fields);
  }

  /** Makes a timestamp_ntz of a year, month, day, hour, minute and second. */
  public static Column make_timestamp_ntz(Column... fields) {
    return call("make_timestamp_ntz", (Object[]) fields);
  }

  /** Is {@link #make_timestamp}, with null where there is no such time. */
  public static Column try_make_timestamp(Column... fields) {
    return call("try_make_timestamp", (Object[]) fields);
  }

  /** Is {@link #try_make_timestamp}. */
  public static Column try_make_timestamp_ltz(Column... fields) {
    return call("try_make_timestamp_ltz", (Object[]) fields);
  }

  /** Is {@link #make_timestamp_ntz}, with null where there is no such time. */
  public static Column try_make_timestamp_ntz(Column... fields) {
    return call("try_make_timestamp_ntz", (Object[]) fields);
  }

  /** Gives the timestamp of some milliseconds since 1970. */
  public static Column timestamp_millis(Column millis) {
    return call("timestamp_millis", millis);
  }

  /** Gives the timestamp of some microseconds since 1970. */
  public static Column timestamp_micros(Column micros) {
    return call("timestamp_micros", micros);
  }

  /** Reads a timestamp. */
  public static Column to_timestamp_ltz(Column text) {
    return call("to_timestamp_ltz", text);
  }

  /** Reads a timestamp in a pattern. */
  public static Column to_timestamp_ltz(Column text, Column pattern) {
    return call("to_timestamp_ltz", text, pattern);
  }

  /** Reads a timestamp_ntz. */
  public static Column to_timestamp_ntz(Column text) {
    return call("to_timestamp_ntz", text);
  }

  /** Reads a timestamp_ntz in a pattern. */
  public static Column to_timestamp_ntz(Column text, Column pattern) {
    return call("to_timestamp_ntz", text, pattern);
  }

  /** Gives a time's seconds since 1970. */
  public static Column to_unix_timestamp(Column time) {
    return call("to_unix_timestamp", time);
  }

  /** Reads a time in a pattern, and gives its seconds since 1970. */
  public static Column to_unix_timestamp(Column text, Column pattern) {
    return call("to_unix_timestamp", text, pattern);
  }

  /** Reads a date, or gives null. */
  public static Column try_to_date(Column text) {
    return call("try_to_date", text);
  }

  /** Reads a date in a pattern, or gives null. */
  public static Column try_to_date(Column text, String pattern) {
    return call("try_to_date", text, pattern);
  }

  /** Reads a timestamp, or gives null. */
  public static Column try_to_timestamp(Column text) {
    return call("try_to_timestamp", text);
  }

  /** Reads a timestamp in a pattern, or gives null. */
  public static Column try_to_timestamp(Column text, Column pattern) {
    return call("try_to_timestamp", text, pattern);
  }

  /** Gives a date's days since 1970. */
  public static Column unix_date(Column date) {
    return call("unix_date", date);
  }

  /** Gives a timestamp's seconds since 1970. */
  public static Column unix_seconds(Column time) {
    return call("unix_seconds", time);
  }

  /** Gives a timestamp's milliseconds since 1970. */
  public static Column unix_millis(Column time) {
    return call("unix_millis", time);
  }

  /** Gives a timestamp's microseconds since 1970. */
  public static Column unix_micros(Column time) {
    return call("unix_micros", time);
  }

  /** Gives the start of the span of some size that holds a time. */
  public static Column time_bucket(Column size, Column time) {
    return call("time_bucket", size, time);
  }

  /** Gives the start of the span that holds a time, where one span starts at an origin. */
  public static Column time_bucket(Column size, Column time, Column origin) {
    return call("time_bucket", size, time, origin);
  }

  /**
   * Gives the start and end of the window, of a length such as {@code 10 minutes}, that holds a
   * time.
   */
  public static Column window(Column time, String length) {
    return call("window", time, length);
  }

  /** Gives a row for each of the overlapping windows that hold a time. */
  public static Column window(Column time, String length, String slide) {
    return call("window", time, length, slide);
  }

  /**
   * Gives a row for each window that holds a time, where one window starts some time after 1970.
   */
  public static Column window(Column time, String length, String slide, String offset) {
    return call("window", time, length, slide, offset);
  }

  /** Gives the last microsecond of a window. */
  public static Column window_time(Column window) {
    return call("window_time", window);
  }

  /** As a key of a grouping, joins the times that no more than a gap parts. */
  public static Column session_window(Column time, String gap) {
    return call("session_window", time, gap);
  }

  /** As a key of a grouping, joins each time with those that come within its own gap. */
  public static Column session_window(Column time, Column gap) {
    return call("session_window", time, gap);
  }

  /**
   * Encrypts bytes. A mode, a padding, an initialisation vector and additional data may follow the
   * key.
   */
  public static Column aes_encrypt(Column input, Column key, Column... options) {
    return call("aes_encrypt", Stream.concat(Stream.of(input, key), Stream.of(options)).toArray());
  }

  /** Decrypts bytes. A mode, a padding and additional data may follow the key. */
  public static Column aes_decrypt(Column input, Column key, Column... options) {
    return call("aes_decrypt", Stream.concat(Stream.of(input, key), Stream.of(options)).toArray());
  }

  /** Is {@link #aes_decrypt}, with null for any failure. */
  public static Column try_aes_decrypt(Column input, Column key, Column... options) {
    return call(
        "try_aes_decrypt", Stream.concat(Stream.of(input, key), Stream.of(options)).toArray());
  }

  /** Gives the HMAC of a message, with SHA-256. */
  public static Column hmac(Column key, Column message) {
    return call("hmac", key, message);
  }

  /** Gives the HMAC of a message, with an algorithm such as SHA-512. */
  public static Column hmac(Column key, Column message, Column algorithm) {
    return call("hmac", key, message, algorithm);
  }

  /** Gives null, or fails the query unless a condition is true. */
  public static Column assert_true(Column condition) {
    return call("assert_true", condition);
  }

  /** Gives null, or fails the query with a message unless a condition is true. */
  public static Column assert_true(Column condition, Column message) {
    return call("assert_true", condition, message);
  }

  /** Fails the query with a message. */
  public static Column raise_error(Column message) {
    return call("raise_error", message);
  }

  /** Gives the name of the JVM's user. */
  public static Column current_user() {
    return call("current_user");
  }

  /** Is {@link #current_user}. */
  public static Column session_user() {
    return call("session_user");
  }

  /** Is {@link #current_user}. */
  public static Column user() {
    return call("user");
  }

  /** Gives text's bytes in a character set. */
  public static Column encode(Column text, String charset) {
    return call("encode", text, charset);
  }

  /** Reads bytes in a character set. */
  public static Column decode(Column bytes, String charset) {
    return call("decode", bytes, charset);
  }

  /** Tells whether text is valid UTF-8. */
  public static Column is_valid_utf8(Column text) {
    return call("is_valid_utf8", text);
  }

  /** Puts the replacement character for what is not UTF-8. */
  public static Column make_valid_utf8(Column text) {
    return call("make_valid_utf8", text);
  }

  /** Gives text as it is, or fails if it is not UTF-8. */
  public static Column validate_utf8(Column text) {
    return call("validate_utf8", text);
  }

  /** Gives text as it is, or null if it is not UTF-8. */
  public static Column try_validate_utf8(Column text) {
    return call("try_validate_utf8", text);
  }

  /** Writes bytes in Base32. */
  public static Column to_base32(Column bytes) {
    return call("to_base32", bytes);
  }

  /** Reads Base32. */
  public static Column from_base32(Column text) {
    return call("from_base32", text);
  }

  /** Reads hexadecimal digits, or fails. */
  public static Column to_binary(Column text) {
    return call("to_binary", text);
  }

  /** Reads text in the format hex, base64 or utf-8, or fails. */
  public static Column to_binary(Column text, Column format) {
    return call("to_binary", text, format);
  }

  /** Reads hexadecimal digits, or gives null. */
  public static Column try_to_binary(Column text) {
    return call("try_to_binary", text);
  }

  /** Reads text in the format hex, base64 or utf-8, or gives null. */
  public static Column try_to_binary(Column text, Column format) {
    return call("try_to_binary", text, format);
  }

  /** Reads a decimal in a pattern such as {@code S9,999.99}. */
  public static Column to_number(Column text, Column pattern) {
    return call("to_number", text, pattern);
  }

  /** Reads a decimal in a pattern, or gives null. */
  public static Column try_to_number(Column text, Column pattern) {
    return call("try_to_number", text, pattern);
  }

  /** Writes a number, a time or bytes in a pattern. */
  public static Column to_char(Column value, Column pattern) {
    return call("to_char", value, pattern);
  }

  /** Is {@link #to_char}. */
  public static Column to_varchar(Column value, Column pattern) {
    return call("to_varchar", value, pattern);
  }

  /** Gives the position of a part, from 1, or 0. */
  public static Column instr(Column text, Column part) {
    return call("instr", text, part);
  }

  /** Gives the position of a part from a start on, or back from one below zero. */
  public static Column instr(Column text, Column part, Column start) {
    return call("instr", text, part, start);
  }

  /** Gives the position of a part from a start on, or back from one below zero. */
  public static Column instr(Column text, Column part, int start) {
    return call("instr", text, part, start);
  }

  /** Gives the position of some occurrence of a part. */
  public static Column instr(Column text, Column part, Column start, Column occurrence) {
    return call("instr", text, part, start, occurrence);
  }

  /** Gives the position of some occurrence of a part. */
  public static Column instr(Column text, Column part, int start, int occurrence) {
    return call("instr", text, part, start, occurrence);
  }

  /** Gives the position of the first match, from 1, or 0. */
  public static Column regexp_instr(Column text, Column pattern) {
    return call("regexp_instr", text, pattern);
  }

  /** Gives the position of the first match. As in Spark, the group changes nothing. */
  public static Column regexp_instr(Column text, Column pattern, Column group) {
    return call("regexp_instr", text, pattern, group);
  }

  /** Replaces every match. */
  public static Column regexp_replace(Column text, Column pattern, Column replacement) {
    return call("regexp_replace", text, pattern, replacement);
  }

  /** Replaces every match from a constant position on. */
  public static Column regexp_replace(
      Column text, Column pattern, Column replacement, Column position) {
    return call("regexp_replace", text, pattern, replacement, position);
  }

  /** Replaces every match from a position on. */
  public static Column regexp_replace(
      Column text, String pattern, String replacement, int position) {
    return call("regexp_replace", text, pattern, replacement, position);
  }

  /** Gives how alike two strings are, from 0 to 1. */
  public static Column jaro_winkler_similarity(Column left, Column right) {
    return call("jaro_winkler_similarity", left, right);
  }

  /** Gives the code of how an English name sounds. */
  public static Column soundex(Column text) {
    return call("soundex", text);
  }

  /** Splits text into sentences of words. A language and a country may follow it. */
  public static Column sentences(Column text, Column... locale) {
    return call("sentences", Stream.concat(Stream.of(text), Stream.of(locale)).toArray());
  }

  /**
   * Hides text. What stands for capitals, small letters, digits and the rest may follow it; a null
   * keeps them.
   */
  public static Column mask(Column text, Column... replacements) {
    return call("mask", Stream.concat(Stream.of(text), Stream.of(replacements)).toArray());
  }

  /** Puts text in single quotes, with a backslash before each of its own. */
  public static Column quote(Column text) {
    return call("quote", text);
  }

  /** Gives a part of a URL, such as HOST or PATH. */
  public static Column parse_url(Column url, Column part) {
    return call("parse_url", url, part);
  }

  /** Gives the value of a key, where the part is QUERY. */
  public static Column parse_url(Column url, Column part, Column key) {
    return call("parse_url", url, part, key);
  }

  /** Gives a part of a URL, or null if it is not one. */
  public static Column try_parse_url(Column url, Column part) {
    return call("try_parse_url", url, part);
  }

  /** Gives the value of a key in a URL, or null if it is not one. */
  public static Column try_parse_url(Column url, Column part, Column key) {
    return call("try_parse_url", url, part, key);
  }

  /** Escapes text as an HTML form does. */
  public static Column url_encode(Column text) {
    return call("url_encode", text);
  }

  /** Reads the escapes of an HTML form. */
  public static Column url_decode(Column text) {
    return call("url_decode", text);
  }

  /** Reads the escapes of an HTML form, or gives null. */
  public static Column try_url_decode(Column text) {
    return call("try_url_decode", text);
  }

  /** Gives the remainder, or null for a divisor of zero. */
  public static Column try_mod(Column dividend, Column divisor) {
    return call("try_mod", dividend, divisor);
  }

  /** Gives a constant number of random letters and digits. */
  public static Column randstr(Column length) {
    return call("randstr", length);
  }

  /** Gives random letters and digits from a seed. */
  public static Column randstr(Column length, Column seed) {
    return call("randstr", length, seed);
  }

  /** Gives a random number between two constants. */
  public static Column uniform(Column least, Column most) {
    return call("uniform", least, most);
  }

  /** Gives a random number between two constants, from a seed. */
  public static Column uniform(Column least, Column most, Column seed) {
    return call("uniform", least, most, seed);
  }

  /** Writes seconds since 1970 as yyyy-MM-dd HH:mm:ss. */
  public static Column from_unixtime(Column column) {
    return call("from_unixtime", column);
  }

  /** Writes seconds since 1970 in a pattern. */
  public static Column from_unixtime(Column column, String pattern) {
    return call("from_unixtime", column, pattern);
  }

  /** Makes a timestamp from seconds since 1970. */
  public static Column timestamp_seconds(Column column) {
    return call("timestamp_seconds", column);
  }

  /** Gives what the clocks of a zone show at a time in UTC. */
  public static Column from_utc_timestamp(Column column, String zone) {
    return call("from_utc_timestamp", column, zone);
  }

  /** Gives the time in UTC at which the clocks of a zone show a time. */
  public static Column to_utc_timestamp(Column column, String zone) {
    return call("to_utc_timestamp", column, zone);
  }

  // Arrays, maps and structs

  /** Makes an array. */
  public static Column array(Column... elements) {
    return call("array", (Object[]) elements);
  }

  /** Makes a map of keys and values in turn. */
  public static Column map(Column... keysAndValues) {
    return call("map", (Object[]) keysAndValues);
  }

  /** Makes a struct, whose fields are named after the columns. */
  public static Column struct(Column... fields) {
    return call(Term.Apply.STRUCT, (Object[]) fields);
  }

  /** Makes a struct of named columns. */
  public static Column struct(String first, String... more) {
    return struct(ColumnNames.columns(first, more));
  }

  /** Makes a struct of constant names and values in turn. */
  public static Column named_struct(Column... namesAndValues) {
    return call("named_struct", (Object[]) namesAndValues);
  }

  /** Counts by ones or by days, up or down, to the last inclusive. */
  public static Column sequence(Column first, Column last) {
    return call("sequence", first, last);
  }

  /** Counts in steps, to the last inclusive. */
  public static Column sequence(Column first, Column last, Column step) {
    return call("sequence", first, last, step);
  }

  /** Cuts text at each match of a regular expression. */
  public static Column split(Column text, String pattern) {
    return call("split", text, pattern);
  }

  /** Cuts text into at most some number of parts, if that is above 0. */
  public static Column split(Column text, String pattern, int limit) {
    return call("split", text, pattern, limit);
  }

  /** Counts the elements of an array or the pairs of a map. */
  public static Column size(Column collection) {
    return call("size", collection);
  }

  /** Tests for an element, and is null if only a null could be it. */
  public static Column array_contains(Column array, Object value) {
    return call("array_contains", array, value);
  }

  /** Finds an element, counted from 1, or gives 0. */
  public static Column array_position(Column array, Object value) {
    return call("array_position", array, value);
  }

  /** Returns a map's value, or an array's element counted from 1 or back from -1. */
  public static Column element_at(Column collection, Object key) {
    return call("element_at", collection, key);
  }

  /** Is like {@link #element_at}, but gives null outside an array. */
  public static Column try_element_at(Column collection, Column key) {
    return call("try_element_at", collection, key);
  }

  /** Returns an element counted from 0, or null outside the array. */
  public static Column get(Column array, Column index) {
    return call("get", array, index);
  }

  /** Sorts ascending, with nulls first. */
  public static Column sort_array(Column array) {
    return call("sort_array", array);
  }

  /** Sorts either way, with nulls as the least. */
  public static Column sort_array(Column array, boolean ascending) {
    return call("sort_array", array, ascending);
  }

  /** Keeps the first of equal elements. */
  public static Column array_distinct(Column array) {
    return call("array_distinct", array);
  }

  /** Returns the least element that is not null. */
  public static Column array_min(Column array) {
    return call("array_min", array);
  }

  /** Returns the greatest element that is not null. */
  public static Column array_max(Column array) {
    return call("array_max", array);
  }

  /** Joins the elements that are not null as text. */
  public static Column array_join(Column array, String separator) {
    return call("array_join", array, separator);
  }

  /** Sorts ascending, with nulls last. */
  public static Column array_sort(Column array) {
    return call("array_sort", array);
  }

  /** Takes some elements, from one that is counted from 1 or back from -1. */
  public static Column slice(Column array, int start, int length) {
    return call("slice", array, start, length);
  }

  /** Takes some elements, from a computed position. */
  public static Column slice(Column array, Column start, Column length) {
    return call("slice", array, start, length);
  }

  /** Makes one array of an array of arrays, or null if any of them is. */
  public static Column flatten(Column arrays) {
    return call("flatten", arrays);
  }

  /** Leaves out the nulls. */
  public static Column array_compact(Column array) {
    return call("array_compact", array);
  }

  /** Leaves out the elements that equal a value. */
  public static Column array_remove(Column array, Object value) {
    return call("array_remove", array, value);
  }

  /** Adds an element at the end. */
  public static Column array_append(Column array, Object value) {
    return call("array_append", array, value);
  }

  /** Adds an element at the start. */
  public static Column array_prepend(Column array, Object value) {
    return call("array_prepend", array, value);
  }

  /** Keeps one of each element that either array has. */
  public static Column array_union(Column first, Column second) {
    return call("array_union", first, second);
  }

  /** Keeps one of each element that both arrays have. */
  public static Column array_intersect(Column first, Column second) {
    return call("array_intersect", first, second);
  }

  /** Keeps one of each element that only the first array has. */
  public static Column array_except(Column first, Column second) {
    return call("array_except", first, second);
  }

  /** Gives a group of each match of a regular expression; group 0 is the whole match. */
  public static Column regexp_extract_all(Column text, Column pattern, Column group) {
    return call("regexp_extract_all", text, pattern, group);
  }

  /** Returns a map's keys. */
  public static Column map_keys(Column map) {
    return call("map_keys", map);
  }

  /** Returns a map's values. */
  public static Column map_values(Column map) {
    return call("map_values", map);
  }

  /** Gives a row for each element, or for each key and value. */
  public static Column explode(Column collection) {
    return call("explode", collection);
  }

  /** Is like {@link #explode}, but keeps a row that has none, with nulls. */
  public static Column explode_outer(Column collection) {
    return call("explode_outer", collection);
  }

  /** Is like {@link #explode}, with the position from 0 first. */
  public static Column posexplode(Column collection) {
    return call("posexplode", collection);
  }

  /** Is like {@link #explode_outer}, with the position from 0 first. */
  public static Column posexplode_outer(Column collection) {
    return call("posexplode_outer", collection);
  }

  /** Gathers a group's values that are not null, in no certain order. */
  public static Column collect_list(Column value) {
    return call("collect_list", value);
  }

  /** Gathers a named column's values. */
  public static Column collect_list(String column) {
    return call("collect_list", ColumnNames.columns(column)[0]);
  }

  /** Gathers a group's distinct values that are not null, in no certain order. */
  public static Column collect_set(Column value) {
    return call("collect_set", value);
  }

  /** Gathers a named column's distinct values. */
  public static Column collect_set(String column) {
    return call("collect_set", ColumnNames.columns(column)[0]);
  }

  /** Counts the elements of an array or the pairs of a map, as {@link #size} does. */
  public static Column cardinality(Column collection) {
    return call("cardinality", collection);
  }

  /** Counts the elements of an array. */
  public static Column array_size(Column array) {
    return call("array_size", array);
  }

  /** Joins the elements as text, with other text for each null. */
  public static Column array_join(Column array, String separator, String nulls) {
    return call("array_join", array, separator, nulls);
  }

  /** Puts a value at a position from 1, or back from -1, with nulls in any gap that leaves. */
  public static Column array_insert(Column array, Column position, Column value) {
    return call("array_insert", array, position, value);
  }

  /** Makes an array of a value some number of times. */
  public static Column array_repeat(Column value, Column times) {
    return call("array_repeat", value, times);
  }

  /** Makes an array of a value a constant number of times. */
  public static Column array_repeat(Column value, int times) {
    return call("array_repeat", value, times);
  }

  /** Tests for an element that both have, and is null if only a null could be one. */
  public static Column arrays_overlap(Column first, Column second) {
    return call("arrays_overlap", first, second);
  }

  /** Makes a struct of the elements at each position, with nulls after a shorter array. */
  public static Column arrays_zip(Column... arrays) {
    return call("arrays_zip", (Object[]) arrays);
  }

  /** Puts the elements in a random order. */
  public static Column shuffle(Column array) {
    return call("shuffle", array);
  }

  /** Gathers values, as {@link #collect_list(Column)} does. */
  public static Column array_agg(Column value) {
    return call("array_agg", value);
  }

  /** Joins maps, which may share no key. */
  public static Column map_concat(Column... maps) {
    return call("map_concat", (Object[]) maps);
  }

  /** Tests for a key. */
  public static Column map_contains_key(Column map, Object key) {
    return call("map_contains_key", map, key);
  }

  /** Gives a struct of each key and its value. */
  public static Column map_entries(Column map) {
    return call("map_entries", map);
  }

  /** Makes a map of as many keys as values. */
  public static Column map_from_arrays(Column keys, Column values) {
    return call("map_from_arrays", keys, values);
  }

  /** Makes a map of structs of a key and a value. */
  public static Column map_from_entries(Column entries) {
    return call("map_from_entries", entries);
  }

  /** Reads text such as {@code a:1,b:2} as a map. */
  public static Column str_to_map(Column text) {
    return call("str_to_map", text);
  }

  /** Reads text as a map, whose pairs lie between matches of a regular expression. */
  public static Column str_to_map(Column text, Column betweenPairs) {
    return call("str_to_map", text, betweenPairs);
  }

  /** Reads text as a map, with another regular expression after each key. */
  public static Column str_to_map(Column text, Column betweenPairs, Column afterKey) {
    return call("str_to_map", text, betweenPairs, afterKey);
  }

  /** Gives a row for each struct in an array, with a column for each field. */
  public static Column inline(Column structs) {
    return call("inline", structs);
  }

  /** Is like {@link #inline}, but keeps a row that has none, with nulls. */
  public static Column inline_outer(Column structs) {
    return call("inline_outer", structs);
  }

  /** Deals values out to as many rows as the first, a constant, says. */
  public static Column stack(Column... rowsAndValues) {
    return call("stack", (Object[]) rowsAndValues);
  }

  // Lambdas

  /** Makes an array of what a function gives for each element. */
  public static Column transform(Column array, Function<Column, Column> function) {
    return call("transform", array, lambda(function));
  }

  /** Makes an array of what a function gives for each element and its position from 0. */
  public static Column transform(Column array, BiFunction<Column, Column, Column> function) {
    return call("transform", array, lambda(function));
  }

  /** Keeps the elements that pass a test. */
  public static Column filter(Column array, Function<Column, Column> test) {
    return call("filter", array, lambda(test));
  }

  /** Keeps the elements that pass a test of each and its position from 0. */
  public static Column filter(Column array, BiFunction<Column, Column, Column> test) {
    return call("filter", array, lambda(test));
  }

  /** Tests whether any element passes. */
  public static Column exists(Column array, Function<Column, Column> test) {
    return call("exists", array, lambda(test));
  }

  /** Tests whether every element passes. */
  public static Column forall(Column array, Function<Column, Column> test) {
    return call("forall", array, lambda(test));
  }

  /** Folds each element in turn into a state. */
  public static Column aggregate(
      Column array, Column initial, BiFunction<Column, Column, Column> merge) {
    return call("aggregate", array, initial, lambda(merge));
  }

  /** Folds each element in turn into a state, and gives a function of the last. */
  public static Column aggregate(
      Column array,
      Column initial,
      BiFunction<Column, Column, Column> merge,
      Function<Column, Column> finish) {
    return call("aggregate", array, initial, lambda(merge), lambda(finish));
  }

  /** Folds each element in turn into a state, as {@code aggregate} does. */
  public static Column reduce(
      Column array, Column initial, BiFunction<Column, Column, Column> merge) {
    return call("reduce", array, initial, lambda(merge));
  }

  /**
   * Folds each element in turn into a state, and gives a function of the last, as {@code aggregate}
   * does.
   */
  public static Column reduce(
      Column array,
      Column initial,
      BiFunction<Column, Column, Column> merge,
      Function<Column, Column> finish) {
    return call("reduce", array, initial, lambda(merge), lambda(finish));
  }

  /**
   * Makes an array of a function of the elements at each position, with nulls after a shorter
   * array.
   */
  public static Column zip_with(
      Column first, Column second, BiFunction<Column, Column, Column> function) {
    return call("zip_with", first, second, lambda(function));
  }

  /**
   * Sorts by a comparator that gives a negative int, 0 or a positive one. Ties keep their order.
   */
  public static Column array_sort(Column array, BiFunction<Column, Column, Column> comparator) {
    return call("array_sort", array, lambda(comparator));
  }

  /** Keeps the pairs whose key and value pass a test. */
  public static Column map_filter(Column map, BiFunction<Column, Column, Column> test) {
    return call("map_filter", map, lambda(test));
  }

  /** Replaces each key with a function of it and its value. */
  public static Column transform_keys(Column map, BiFunction<Column, Column, Column> function) {
    return call("transform_keys", map, lambda(function));
  }

  /** Replaces each value with a function of its key and itself. */
  public static Column transform_values(Column map, BiFunction<Column, Column, Column> function) {
    return call("transform_values", map, lambda(function));
  }

  /** A function of a key and of the values that two maps have for it. */
  @FunctionalInterface
  public interface MapMerger {
    /** Gives the key's new value. That of a map which lacks the key is null. */
    Column apply(Column key, Column first, Column second);
  }

  /** Makes a map of the keys that either has. */
  public static Column map_zip_with(Column first, Column second, MapMerger merger) {
    return call(
        "map_zip_with",
        first,
        second,
        Column.lambda(3, all -> merger.apply(all.get(0), all.get(1), all.get(2))));
  }

  private static Column lambda(Function<Column, Column> function) {
    return Column.lambda(1, all -> function.apply(all.getFirst()));
  }

  private static Column lambda(BiFunction<Column, Column, Column> function) {
    return Column.lambda(2, all -> function.apply(all.getFirst(), all.getLast()));
  }

  // JSON, CSV and files

  /** Reads JSON text as a struct, an array or a map. What does not fit is null. */
  public static Column from_json(Column text, DataType schema) {
    return from_json(text, schema, Map.of());
  }

  /** Reads JSON text by a schema that is constant text. */
  public static Column from_json(Column text, Column schema) {
    return from_json(text, schema, Map.of());
  }

  /** Reads JSON text by a schema such as {@code id INT, tags ARRAY<STRING>}. */
  public static Column from_json(Column text, String schema, Map<String, String> options) {
    return from_json(text, lit(schema), options);
  }

  /** Reads JSON text, with options such as {@code mode} and {@code timestampFormat}. */
  public static Column from_json(Column text, DataType schema, Map<String, String> options) {
    return from_json(
        text, new Column(new Term.Constant(new Literal(null, schema), Position.NONE)), options);
  }

  /** Reads JSON text by a schema that is constant text, with options. */
  public static Column from_json(Column text, Column schema, Map<String, String> options) {
    return call("from_json", text, schema, constant(options));
  }

  /** Writes a struct, an array or a map as JSON. */
  public static Column to_json(Column value) {
    return call("to_json", value);
  }

  /** Writes JSON, with options such as {@code timestampFormat}. */
  public static Column to_json(Column value, Map<String, String> options) {
    return call("to_json", value, constant(options));
  }

  /** Gives the schema that some JSON text has. */
  public static Column schema_of_json(String text) {
    return call("schema_of_json", text);
  }

  /** Gives the schema that a column of JSON text has. */
  public static Column schema_of_json(Column text) {
    return call("schema_of_json", text);
  }

  /** Gives the schema that JSON text has, with options. */
  public static Column schema_of_json(Column text, Map<String, String> options) {
    return call("schema_of_json", text, constant(options));
  }

  /** Reads CSV text, with options such as {@code mode} and {@code timestampFormat}. */
  public static Column from_csv(Column text, StructType schema, Map<String, String> options) {
    return from_csv(
        text, new Column(new Term.Constant(new Literal(null, schema), Position.NONE)), options);
  }

  /** Reads CSV text by a schema that is constant text, with options. */
  public static Column from_csv(Column text, Column schema, Map<String, String> options) {
    return call("from_csv", text, schema, constant(options));
  }

  /** Writes a struct as CSV. */
  public static Column to_csv(Column value) {
    return call("to_csv", value);
  }

  /** Writes CSV, with options such as {@code timestampFormat}. */
  public static Column to_csv(Column value, Map<String, String> options) {
    return call("to_csv", value, constant(options));
  }

  /** Gives the schema that some CSV text has. */
  public static Column schema_of_csv(String text) {
    return call("schema_of_csv", text);
  }

  /** Gives the schema that a column of CSV text has. */
  public static Column schema_of_csv(Column text) {
    return call("schema_of_csv", text);
  }

  /** Gives the schema that CSV text has, with options. */
  public static Column schema_of_csv(Column text, Map<String, String> options) {
    return call("schema_of_csv", text, constant(options));
  }

  /** Gives the text at a path such as {@code $.items[0].name}, or null. */
  public static Column get_json_object(Column text, String path) {
    return call("get_json_object", text, path);
  }

  /** Gives a column of text for each of some names in a JSON object. */
  public static Column json_tuple(Column text, String... names) {
    return call("json_tuple", Stream.concat(Stream.of(text), Stream.of(names)).toArray());
  }

  /** Counts the elements of a JSON array, or gives null for other text. */
  public static Column json_array_length(Column text) {
    return call("json_array_length", text);
  }

  /** Gives the names in a JSON object, or null for other text. */
  public static Column json_object_keys(Column text) {
    return call("json_object_keys", text);
  }

  /** Gives the file that a row was read from, as a URI, or an empty string. */
  public static Column input_file_name() {
    return call("input_file_name");
  }

  private static Column constant(Map<String, String> options) {
    DataType type = new MapType(DataTypes.StringType, DataTypes.StringType);
    return new Column(
        new Term.Constant(new Literal(JavaValues.convert(options, type), type), Position.NONE));
  }
}
