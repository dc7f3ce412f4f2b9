package dev.weir.planner.sql;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Gives the values of a statement's parameters. */
public final class Parameters {
  public static final Parameters NONE = new Parameters(List.of(), Map.of());

  /** By name or, for a {@code ?}, by position from 1. */
  private final Map<String, Literal> values;

  private final Predicate<String> slots;

  /** The parameters that LIMIT and OFFSET have taken, by their places in the text. */
  private final Map<Position, String> rowCounts;

  private final boolean givesRowCounts;

  private Parameters(
      Map<String, Literal> values,
      Predicate<String> slots,
      Map<Position, String> rowCounts,
      boolean givesRowCounts) {
    this.values = values;
    this.slots = slots;
    this.rowCounts = rowCounts;
    this.givesRowCounts = givesRowCounts;
  }

  /** Takes the values of each {@code ?} in the order of the text, and of each {@code :name}. */
  public Parameters(List<Literal> positional, Map<String, Literal> named) {
    this(new HashMap<>(named), _ -> false, new HashMap<>(), false);
    for (int at = 0; at < positional.size(); at++) {
      values.put(Integer.toString(at + 1), positional.get(at));
    }
  }

  /** Takes values to stand as constants or, with {@code slots}, only to give their slots' types. */
  public Parameters(ParameterValues given, boolean slots) {
    this(given, _ -> slots);
  }

  /** Takes values of which only some, by their names, are slots. */
  public Parameters(ParameterValues given, Predicate<String> slots) {
    this(new HashMap<>(), slots, new HashMap<>(), false);
    for (int at = 0; at < given.size(); at++) {
      values.put(given.name(at), given.value(at));
    }
  }

  /** Returns the same values for LIMIT and OFFSET, which a plan needs as constants. */
  Parameters asRowCounts() {
    return new Parameters(values, _ -> false, rowCounts, true);
  }

  /**
   * Returns the names of the parameters in LIMIT and OFFSET of the text that was parsed, by their
   * places.
   */
  public Map<Position, String> rowCounts() {
    return rowCounts;
  }

  int positionalCount() {
    return (int)
        values.keySet().stream().filter(name -> Parameter.label(name).startsWith("?")).count();
  }

  Term at(int index, Position position) {
    Literal value = values.get(Integer.toString(index + 1));
    if (value == null) {
      throw position.error(
          ErrorCode.INVALID_ARGUMENT, "No value was given for parameter " + (index + 1) + ".");
    }
    return term(Integer.toString(index + 1), value, position);
  }

  Term named(String name, Position position) {
    Literal value = values.get(name);
    if (value == null) {
      throw position.error(
          ErrorCode.INVALID_ARGUMENT,
          "No value was given for `:" + name + "`." + NearMatch.suggest(name, values.keySet()));
    }
    return term(name, value, position);
  }

  private Term term(String name, Literal value, Position position) {
    if (givesRowCounts) {
      rowCounts.put(position, name);
    }
    return slots.test(name) && value.value() != null
        ? new Term.Slot(new Parameter(name, value.type(), false), position)
        : new Term.Constant(value, position);
  }
}
