package dev.weir.planner.logical;

import dev.weir.core.Planning;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.eval.Constants;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.types.DataType;
import dev.weir.vectors.NestedValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a long OR of equalities with constants as a lookup in a set, and likewise an AND of
 * inequalities. A branch may compare several operands, as those of a tuple IN list do. The set then
 * holds structs, and a list for each operand goes before it, which scans and joins can use as they
 * would any IN.
 *
 * @param onlyTruth whether the result may be false where the condition is null
 */
public record EqualitySets(Constants constants, boolean onlyTruth) {
  /** Fewer branches are about as quick one at a time. */
  private static final int LEAST_BRANCHES = 8;

  /**
   * A branch that holds just when its operands equal one of some tuples.
   *
   * @param nullSafe whether it is false, and never null, for all other rows
   */
  private record Branch(
      Expression written,
      List<Expression> operands,
      List<List<Literal>> tuples,
      boolean nullSafe) {}

  public Expression rewrite(Expression condition) {
    if (!(condition instanceof Call call)
        || !(call.is(Builtin.OR) || call.is(Builtin.AND))
        || call.arguments().size() < LEAST_BRANCHES) {
      return condition;
    }
    boolean negated = call.is(Builtin.AND);
    List<Expression> parts = new ArrayList<>();
    Map<List<Expression>, List<Branch>> groups = new LinkedHashMap<>();
    List<Expression> previous = List.of();
    for (Expression part : call.arguments()) {
      Branch branch = negated ? exclusion(part) : branch(part);
      // A part that is no such branch is a group of its own.
      branch = branch == null ? new Branch(part, List.of(part), List.of(), false) : branch;
      if (!Expressions.isHarmless(part)
          && (branch.tuples().isEmpty() || !branch.operands().equals(previous))) {
        // What can fail sees only the rows that all the parts before it leave undecided.
        flush(groups, negated, parts);
      }
      groups.computeIfAbsent(branch.operands(), _ -> new ArrayList<>()).add(branch);
      previous = branch.operands();
    }
    flush(groups, negated, parts);
    if (parts.size() == call.arguments().size()) {
      return condition;
    }
    return negated ? Expressions.and(parts) : Expressions.or(parts);
  }

  private void flush(
      Map<List<Expression>, List<Branch>> groups, boolean negated, List<Expression> parts) {
    for (List<Branch> group : groups.values()) {
      if (group.size() < LEAST_BRANCHES
          || group.stream().anyMatch(branch -> branch.tuples().isEmpty())) {
        group.forEach(branch -> parts.add(branch.written()));
      } else {
        parts.add(
            negated ? Functions.call(Builtin.NOT, lookup(group, true)) : lookup(group, false));
      }
    }
    groups.clear();
  }

  /** Returns the branch that a part of an AND is the negation of, if it is one. */
  private @Nullable Branch exclusion(Expression part) {
    Branch branch = null;
    if (part instanceof Call call && call.is(Builtin.NOT_EQUAL)) {
      branch = branch(Call.of(Builtin.EQUAL, call.arguments(), call.type()));
    } else if (part instanceof Call call && call.is(Builtin.NOT)) {
      branch = branch(call.argument(0));
    }
    return branch == null
        ? null
        : new Branch(part, branch.operands(), branch.tuples(), branch.nullSafe());
  }

  private @Nullable Branch branch(Expression part) {
    if (Expressions.isVolatile(part)) {
      return null;
    }
    if (part instanceof Call list && list.is(Builtin.IN)) {
      List<List<Literal>> tuples = new ArrayList<>();
      for (Expression value : list.arguments().subList(1, list.arguments().size())) {
        if (!(folded(value) instanceof Literal constant)) {
          return null;
        }
        tuples.add(List.of(constant));
      }
      return new Branch(part, List.of(list.argument(0)), tuples, false);
    }
    List<Expression> operands = new ArrayList<>();
    List<Literal> tuple = new ArrayList<>();
    boolean nullSafe = true;
    for (Expression test : Expressions.conjuncts(part)) {
      if (!(test instanceof Call call)
          || !(call.is(Builtin.EQUAL) || call.is(Builtin.NULL_SAFE_EQUAL))) {
        return null;
      }
      int own = Expressions.isConstant(call.argument(0)) ? 1 : 0;
      if (!(folded(call.argument(1 - own)) instanceof Literal constant)
          || (constant.nullable() && call.is(Builtin.EQUAL))
          || constant.type().kind() == DataType.Kind.VOID) {
        return null;
      }
      operands.add(call.argument(own));
      tuple.add(constant);
      nullSafe &= call.is(Builtin.NULL_SAFE_EQUAL);
    }
    return operands.isEmpty() ? null : new Branch(part, operands, List.of(tuple), nullSafe);
  }

  /** Does the cast that a comparison gave a constant, as when a date is written as a string. */
  private Expression folded(Expression value) {
    return value instanceof Call cast
            && cast.is(Builtin.CAST)
            && cast.argument(0) instanceof Literal
        ? constants.fold(cast)
        : value;
  }

  /** Returns the OR of some branches that have the same operands. */
  private Expression lookup(List<Branch> group, boolean negated) {
    List<Expression> operands = group.getFirst().operands();
    List<List<Literal>> tuples =
        group.stream().flatMap(branch -> branch.tuples().stream()).toList();
    List<Expression> tests = new ArrayList<>();
    for (int at = 0; at < operands.size(); at++) {
      int position = at;
      List<Literal> values = tuples.stream().map(tuple -> tuple.get(position)).toList();
      if ((at == 0 || Expressions.isHarmless(operands.get(at)))
          && values.stream().noneMatch(Literal::nullable)) {
        tests.add(in(operands.get(at), values));
      }
    }
    if (operands.size() == 1 && tests.size() == 1 && group.stream().noneMatch(Branch::nullSafe)) {
      return tests.getFirst();
    }
    // A later operand may fail only where the earlier ones match, which the branches as written
    // decide.
    List<Expression> tried =
        Plans.joined(
            operands.subList(0, 1), operands.stream().skip(1).map(Control::orNull).toList());
    Expression found = inTuples(tried, tuples);
    boolean nullsMatter = (negated || !onlyTruth) && !group.stream().allMatch(Branch::nullSafe);
    if (nullsMatter || !tried.equals(operands)) {
      Expression written =
          Expressions.or(
              group.stream()
                  .map(branch ->
                      negated ? Functions.call(Builtin.NOT, branch.written()) : branch.written())
                  .toList());
      found = Functions.call("if", Conditions.anyNull(tried), written, found);
    }
    tests.add(found);
    return Expressions.and(tests);
  }

  /** Within a struct, a null equals a null. */
  private static Expression inTuples(List<Expression> operands, List<List<Literal>> tuples) {
    Expression struct = Functions.call(Builtin.STRUCT.sqlName(), operands);
    List<Literal> values = new ArrayList<>();
    for (List<Literal> tuple : tuples) {
      NestedValue value =
          NestedValue.of(struct.type(), tuple.stream().map(Literal::value).toList());
      values.add(new Literal(value, struct.type()));
    }
    return in(struct, values);
  }

  private static Expression in(Expression value, List<Literal> list) {
    Planning.hold(list.stream().mapToLong(Expressions::heapBytes).sum());
    return Functions.call(
        "in", Plans.<Expression>joined(List.of(value), list.stream().distinct().toList()));
  }
}
