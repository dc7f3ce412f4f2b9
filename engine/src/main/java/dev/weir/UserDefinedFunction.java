package dev.weir;

import dev.weir.expressions.function.registry.JavaFunction;

/**
 * A Java function that a column can call without its being registered. {@link UserFunctions} says
 * how it is called.
 */
public final class UserDefinedFunction {
  private final JavaFunction.Scalar function;

  UserDefinedFunction(JavaFunction.Scalar function) {
    this.function = function;
  }

  JavaFunction.Scalar named(String name) {
    return new JavaFunction.Scalar(
        name, function.code(), function.inputs(), function.result(), function.isVolatile());
  }

  /** Calls the function. */
  public Column apply(Column... arguments) {
    return Column.call(function.name(), false, (Object[]) arguments).calling(function);
  }

  /** Returns the same function, under the name that plans, errors and columns show. */
  public UserDefinedFunction withName(String name) {
    return new UserDefinedFunction(named(name));
  }

  /**
   * Returns the same function, which is called once for each row that reaches it, as {@code rand}
   * is.
   */
  public UserDefinedFunction asNondeterministic() {
    return new UserDefinedFunction(
        new JavaFunction.Scalar(
            function.name(), function.code(), function.inputs(), function.result(), true));
  }

  /** Returns this function. Its column stays nullable. */
  public UserDefinedFunction asNonNullable() {
    return this;
  }
}
