package dev.weir.expressions.eval;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import org.jspecify.annotations.Nullable;

/** A column, or a field of its structs at any depth, as a way to where its values are stored. */
record StoredPath(@Nullable StoredPath struct, int position) {
  /** Returns null if the value is anything else. */
  static @Nullable StoredPath of(Expression value) {
    if (value instanceof ColumnRef column) {
      return new StoredPath(null, column.index());
    }
    if (value instanceof Call field
        && field.is(Builtin.FIELD)
        && field.argument(0).type() instanceof StructType fields) {
      StoredPath struct = of(field.argument(0));
      return struct == null
          ? null
          : new StoredPath(struct, fields.fieldIndex(((Literal) field.argument(1)).label()));
    }
    return null;
  }

  /**
   * Returns the batch that has the values at {@link #position}, or null if a struct on the way is
   * not stored as columns.
   */
  @Nullable Batch holder(Batch input) {
    if (struct == null) {
      return input;
    }
    Batch outer = struct.holder(input);
    return outer == null ? null : outer.storedFields(struct.position);
  }
}
