package dev.weir;

/** The part of {@link functions} for numbers and nulls. */
class NumberFunctions extends SummaryFunctions {
  NumberFunctions() {}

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
}
