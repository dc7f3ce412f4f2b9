package dev.weir.types;

import java.io.Serializable;
import java.util.List;

/** The type of a column. {@link DataTypes} has the instances. */
public sealed interface DataType extends Serializable
    permits SimpleType, DecimalType, IntervalType, ArrayType, MapType, StructType {
  /** Returns the family of this type, to switch on. */
  Kind kind();

  /** Returns the name that SQL uses, such as {@code bigint} or {@code decimal(10,2)}. */
  String simpleString();

  /** Returns the types of an array's elements, a map's keys and values, or a struct's fields. */
  default List<DataType> memberTypes() {
    return List.of();
  }

  /** Returns whether this type, or one within it, is of a family. */
  default boolean holds(Kind family) {
    return kind() == family || memberTypes().stream().anyMatch(member -> member.holds(family));
  }

  /** Returns whether this is float or double, or has one within it, whose two zeros are equal. */
  default boolean holdsFloats() {
    return holds(Kind.FLOAT) || holds(Kind.DOUBLE);
  }

  /** A family of types, named as in SQL. */
  enum Kind {
    /** The type of a bare {@code NULL}. */
    VOID,
    /** True or false. */
    BOOLEAN,
    /** An 8-bit integer. */
    TINYINT,
    /** A 16-bit integer. */
    SMALLINT,
    /** A 32-bit integer. */
    INT,
    /** A 64-bit integer. */
    BIGINT,
    /** A 32-bit floating-point number. */
    FLOAT,
    /** A 64-bit floating-point number. */
    DOUBLE,
    /** An exact number of up to 38 digits. */
    DECIMAL,
    /** UTF-8 text, ordered by its bytes. */
    STRING,
    /** Bytes. */
    BINARY,
    /** Days since 1970-01-01. */
    DATE,
    /** An instant, in microseconds since 1970-01-01 UTC. */
    TIMESTAMP,
    /** A date and time with no zone, in microseconds since 1970-01-01. */
    TIMESTAMP_NTZ,
    /** A list of values. */
    ARRAY,
    /** Pairs of a key and a value. */
    MAP,
    /** Named fields. */
    STRUCT,
    /** A number of months. */
    YEAR_MONTH_INTERVAL,
    /** A number of microseconds. */
    DAY_TIME_INTERVAL,
    /** Months, days and microseconds together, which have no order. */
    CALENDAR_INTERVAL;

    /** Returns whether this is one of the three families of intervals. */
    public boolean isInterval() {
      return this == YEAR_MONTH_INTERVAL || this == DAY_TIME_INTERVAL || this == CALENDAR_INTERVAL;
    }

    /** Returns whether this is array, map or struct. */
    public boolean isNested() {
      return this == ARRAY || this == MAP || this == STRUCT;
    }

    /** Returns whether this is one of the four integer families. */
    public boolean isIntegral() {
      return this == TINYINT || this == SMALLINT || this == INT || this == BIGINT;
    }

    /** Returns whether this is float or double. */
    public boolean isFloating() {
      return this == FLOAT || this == DOUBLE;
    }

    /** Returns whether this is integral, floating or decimal. */
    public boolean isNumeric() {
      return isIntegral() || isFloating() || this == DECIMAL;
    }
  }
}
