package dev.weir.expressions;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Effect.VOLATILE;
import static dev.weir.expressions.Nulls.MAY_BE_NULL;
import static dev.weir.expressions.Nulls.NEVER_NULL;
import static dev.weir.expressions.Nulls.NULL_IF_ALL;
import static dev.weir.expressions.Nulls.NULL_IF_FIRST;
import static dev.weir.expressions.Nulls.NULL_ONLY_IF_ANY;
import static dev.weir.expressions.Nulls.NULL_ONLY_IF_BRANCH;
import static dev.weir.expressions.Nulls.NULL_ON_ERROR;
import static dev.weir.expressions.Nulls.STRICT;

/** The functions of the registry that planner rules and evaluators recognise. */
public enum Builtin implements ScalarFunction {
  AND("and", NULL_ONLY_IF_ANY, PURE),
  OR("or", NULL_ONLY_IF_ANY, PURE),
  NOT("not", STRICT, PURE),
  EQUAL("=", STRICT, PURE),
  NOT_EQUAL("!=", STRICT, PURE),
  LESS("<", STRICT, PURE),
  LESS_OR_EQUAL("<=", STRICT, PURE),
  GREATER(">", STRICT, PURE),
  GREATER_OR_EQUAL(">=", STRICT, PURE),
  NULL_SAFE_EQUAL("<=>", NEVER_NULL, PURE),
  /** A value, and then constants that are not null. */
  IN("in", STRICT, PURE),
  IS_NULL("isnull", NEVER_NULL, PURE),
  IS_NOT_NULL("isnotnull", NEVER_NULL, PURE),
  CASE("case", NULL_ONLY_IF_BRANCH, PURE),
  COALESCE("coalesce", NULL_IF_ALL, PURE),
  CAST("cast", MAY_BE_NULL, MAY_FAIL),
  TRY_CAST("try_cast", NULL_ON_ERROR, PURE),
  /**
   * A cast that depends on a zone other than UTC, and so need not keep order, or keep values apart.
   */
  ZONED_CAST("cast in zone", MAY_BE_NULL, MAY_FAIL),
  ZONED_TRY_CAST("try_cast in zone", NULL_ON_ERROR, PURE),
  ADD("+", STRICT, MAY_FAIL),
  SUBTRACT("-", STRICT, MAY_FAIL),
  MULTIPLY("*", STRICT, MAY_FAIL),
  REMAINDER("%", STRICT, MAY_FAIL),
  POSITIVE_REMAINDER("pmod", STRICT, MAY_FAIL),
  CONCAT("concat", STRICT, PURE),
  LIKE("like", STRICT, MAY_FAIL),
  CONTAINS("contains", STRICT, PURE),
  STARTS_WITH("startswith", STRICT, PURE),
  ENDS_WITH("endswith", STRICT, PURE),
  ARRAY("array", NEVER_NULL, PURE),
  STRUCT("struct", NEVER_NULL, PURE),
  /** A struct, or an array of them, and a field's name. */
  FIELD("field of", MAY_BE_NULL, PURE),
  /** An array and an index from 0, or a map and a key. */
  ITEM("item of", MAY_BE_NULL, MAY_FAIL),
  GET("get", MAY_BE_NULL, PURE),
  ELEMENT_AT("element_at", MAY_BE_NULL, MAY_FAIL),
  TRY_ELEMENT_AT("try_element_at", MAY_BE_NULL, MAY_FAIL),
  SIZE("size", STRICT, PURE),
  SLICE("slice", STRICT, MAY_FAIL),

  /** A body, and then the {@link LambdaVariable}s that it may read. It is only ever an argument. */
  LAMBDA("lambda of", MAY_BE_NULL, PURE),

  /** An array, and a lambda of an element and its position; as are the next three. */
  TRANSFORM("transform", NULL_IF_FIRST, PURE),
  FILTER("filter", NULL_IF_FIRST, PURE),
  EXISTS("exists", MAY_BE_NULL, PURE),
  FOR_ALL("forall", MAY_BE_NULL, PURE),

  /**
   * An array, a first state, a lambda of a state and an element, and a lambda of the last state.
   */
  AGGREGATE("aggregate", MAY_BE_NULL, PURE),

  /** A JSON text and a path. */
  JSON_PATH("get_json_object", MAY_BE_NULL, PURE),

  /** A JSON text and constant paths, which give a struct with a field for each. */
  JSON_PATHS("json paths", MAY_BE_NULL, PURE),
  WITHOUT_ZERO_SIGNS("without zero signs", STRICT, PURE),
  BAND("band of", STRICT, PURE),

  /** Planning replaces it with a constant, so it is the same for a whole query. */
  CURRENT_TIMESTAMP("current_timestamp", NEVER_NULL, PURE),
  ROW_POSITION("monotonically_increasing_id", NEVER_NULL, VOLATILE),
  /**
   * Computes some values once, and gives its last argument, which reads them as {@link Variable}s.
   */
  LET("let variables", MAY_BE_NULL, PURE),
  /** Gives its argument, or null where that raises an error. */
  TRY("null on error", MAY_BE_NULL, PURE),
  /** Tells whether its argument raises an error. */
  FAILS("raises error", NEVER_NULL, PURE);

  private final String sqlName;
  private final Nulls nulls;
  private final Effect effect;

  Builtin(String sqlName, Nulls nulls, Effect effect) {
    this.sqlName = sqlName;
    this.nulls = nulls;
    this.effect = effect;
  }

  @Override
  public String sqlName() {
    return sqlName;
  }

  @Override
  public Nulls nulls() {
    return nulls;
  }

  @Override
  public Effect effect() {
    return effect;
  }

  /** Returns whether it is one of {@code <}, {@code <=}, {@code >} and {@code >=}. */
  public boolean isInequality() {
    return this == LESS || this == LESS_OR_EQUAL || this == GREATER || this == GREATER_OR_EQUAL;
  }

  /** Returns whether it is a binary comparison of any kind. */
  public boolean isComparison() {
    return isInequality() || this == EQUAL || this == NOT_EQUAL || this == NULL_SAFE_EQUAL;
  }
}
