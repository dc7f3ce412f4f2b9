package dev.weir.expressions;

import dev.weir.types.DataType;
import java.io.Serializable;

/** A computation of one value for each row, with every name resolved and every cast explicit. */
public sealed interface Expression extends Serializable
    permits ColumnRef, Literal, Parameter, Variable, LambdaVariable, Call {
  DataType type();

  /** Returns false only if the value can never be null. */
  boolean nullable();

  /** Returns the text that plans and errors show. */
  String sql();
}
