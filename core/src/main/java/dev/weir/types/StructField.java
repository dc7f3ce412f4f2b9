package dev.weir.types;

import java.io.Serializable;

/**
 * A column of a schema.
 *
 * @param name its name
 * @param dataType its type
 * @param nullable false only if it never holds a null
 */
public record StructField(String name, DataType dataType, boolean nullable)
    implements Serializable {
  /** Returns this column as one that may hold nulls. */
  public StructField asNullable() {
    return new StructField(name, dataType, true);
  }
}
