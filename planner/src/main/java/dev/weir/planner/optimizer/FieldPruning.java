package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.LambdaVariable;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.tables.Table;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.MapType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Has each table leave out of its structs the fields that the plan never reads. A struct is
 * followed through the columns, elements and lambdas' parameters that stand for it.
 */
public final class FieldPruning {
  private final Map<Integer, Use> uses = new HashMap<>();
  private final Map<Integer, DataType> narrowed = new HashMap<>();

  /**
   * What is read of a value, or of each that an array or a map holds: all of it, or some fields.
   */
  private static final class Use {
    final Map<String, Use> fields = new HashMap<>();
    boolean whole;

    /** A struct of which no field is read keeps one, which tells where it is null. */
    DataType narrow(DataType type) {
      return whole
          ? type
          : switch (type) {
            case ArrayType array -> new ArrayType(narrow(array.elementType()));
            case MapType map -> new MapType(map.keyType(), narrow(map.valueType()));
            case StructType struct ->
                new StructType(
                    struct.fields().stream()
                        .filter(field -> fields.isEmpty() || fields.containsKey(field.name()))
                        .limit(Math.max(1, fields.size()))
                        .map(field ->
                            new StructField(
                                field.name(),
                                fields
                                    .getOrDefault(field.name(), new Use())
                                    .narrow(field.dataType()),
                                true))
                        .toList());
            default -> type;
          };
    }
  }

  /** What the parameter of a lambda is bound to, within those of the lambdas around it. */
  private record Binding<T>(
      int level, int position, @Nullable T value, @Nullable Binding<T> outer) {
    static <T> Binding<T> of(
        Expression lambda, int position, @Nullable T value, @Nullable Binding<T> outer) {
      return new Binding<>(
          ((LambdaVariable) ((Call) lambda).argument(1)).level(), position, value, outer);
    }

    static <T> @Nullable T find(LambdaVariable variable, @Nullable Binding<T> nearest) {
      for (Binding<T> each = nearest; each != null; each = each.outer) {
        if (each.level == variable.level()) {
          return each.position == variable.position() ? each.value : null;
        }
      }
      return null;
    }
  }

  private FieldPruning() {}

  public static LogicalPlan apply(LogicalPlan plan, List<ColumnRef> result) {
    FieldPruning pruning = new FieldPruning();
    Plans.forEach(plan, pruning::findCandidates);
    if (pruning.uses.isEmpty()) {
      return plan;
    }
    var _ = Plans.bottomUp(plan, pruning::note);
    result.forEach(column -> pruning.note(column, null));
    return Plans.bottomUp(plan, pruning::narrow);
  }

  private void findCandidates(LogicalPlan step) {
    if (step instanceof LogicalPlan.Scan scan) {
      for (ColumnRef column : scan.columns()) {
        if (column.type().holds(DataType.Kind.STRUCT)) {
          uses.put(column.index(), new Use());
        }
      }
    }
  }

  private LogicalPlan note(LogicalPlan step) {
    switch (step) {
      case LogicalPlan.Scan _ -> {}
      case LogicalPlan.Generate generate -> define(generate.columns().getLast(), generate.value());
      case LogicalPlan.Extend extend -> {
        for (int at = 0; at < extend.values().size(); at++) {
          define(extend.columns().get(at), extend.values().get(at));
        }
      }
      default -> Plans.expressions(step).forEach(value -> note(value, null));
    }
    return step;
  }

  private void define(ColumnRef column, Expression value) {
    Use use = follow(value, null);
    if (use != null) {
      uses.put(column.index(), use);
    }
  }

  /** Notes that all of a value is read. */
  private void note(Expression value, @Nullable Binding<Use> bound) {
    Use use = follow(value, bound);
    if (use != null) {
      use.whole = true;
    }
  }

  /**
   * Returns the use of the part of a table that a value is, if it is one, having noted all else
   * that it reads.
   */
  private @Nullable Use follow(Expression value, @Nullable Binding<Use> bound) {
    Planning.step();
    return switch (value) {
      case ColumnRef column -> uses.get(column.index());
      case LambdaVariable variable -> Binding.find(variable, bound);
      case Call lambda when lambda.is(Builtin.LAMBDA) ->
          follow(lambda.argument(0), Binding.of(lambda, -1, null, bound));
      case Call call when isSeenThrough(call) ->
          follow(call, follow(call.argument(0), bound), bound);
      case Call call -> {
        call.arguments().forEach(argument -> note(argument, bound));
        yield null;
      }
      default -> null;
    };
  }

  private @Nullable Use follow(Call call, @Nullable Use first, @Nullable Binding<Use> bound) {
    for (int at = 1; at < call.arguments().size(); at++) {
      int element = elementParameter(call, at);
      Expression argument = call.argument(at);
      if (element < 0) {
        note(argument, bound);
      } else if (call.is(Builtin.TRANSFORM)) {
        return follow(((Call) argument).argument(0), Binding.of(argument, element, first, bound));
      } else {
        note(((Call) argument).argument(0), Binding.of(argument, element, first, bound));
      }
    }
    return first == null
        ? null
        : switch (call.function()) {
          case Builtin.FIELD ->
              first.fields.computeIfAbsent(((Literal) call.argument(1)).label(), _ -> new Use());
          case Builtin.ITEM,
              Builtin.GET,
              Builtin.ELEMENT_AT,
              Builtin.TRY_ELEMENT_AT,
              Builtin.SLICE,
              Builtin.FILTER ->
              first;
          default -> null;
        };
  }

  /** Returns whether a call works alike whichever fields its first argument has. */
  private static boolean isSeenThrough(Call call) {
    return switch (call.function()) {
      case Builtin.FIELD,
          Builtin.ITEM,
          Builtin.GET,
          Builtin.ELEMENT_AT,
          Builtin.TRY_ELEMENT_AT,
          Builtin.SLICE,
          Builtin.SIZE,
          Builtin.IS_NULL,
          Builtin.IS_NOT_NULL,
          Builtin.TRANSFORM,
          Builtin.FILTER,
          Builtin.EXISTS,
          Builtin.FOR_ALL,
          Builtin.AGGREGATE ->
          true;
      default -> false;
    };
  }

  /** Returns which parameter of such a call's argument is an element of its first, or -1. */
  private static int elementParameter(Call call, int argument) {
    return switch (call.function()) {
      case Builtin.TRANSFORM, Builtin.FILTER, Builtin.EXISTS, Builtin.FOR_ALL -> 0;
      case Builtin.AGGREGATE -> argument == 2 ? 1 : -1;
      default -> -1;
    };
  }

  private LogicalPlan narrow(LogicalPlan step) {
    return (switch (step) {
          case LogicalPlan.Scan scan -> narrow(scan);
          case LogicalPlan.Generate generate -> {
            narrowed.put(
                generate.columns().getLast().index(),
                retype(generate.value(), null).type().memberTypes().getLast());
            yield step;
          }
          case LogicalPlan.Extend extend -> {
            for (int at = 0; at < extend.values().size(); at++) {
              narrowed.put(
                  extend.columns().get(at).index(), retype(extend.values().get(at), null).type());
            }
            yield step;
          }
          default -> step;
        })
        .map(value -> retype(value, null));
  }

  private LogicalPlan narrow(LogicalPlan.Scan scan) {
    Table table = scan.table();
    for (int at = 0; at < scan.columns().size(); at++) {
      ColumnRef column = scan.columns().get(at);
      Use use = uses.get(column.index());
      DataType type = use == null ? column.type() : use.narrow(column.type());
      if (!type.equals(column.type())) {
        table = table.narrowed(at, type);
        narrowed.put(column.index(), table.schema().field(at).dataType());
      }
    }
    return new LogicalPlan.Scan(table, scan.columns());
  }

  private Expression retype(Expression value, @Nullable Binding<DataType> bound) {
    return switch (value) {
      case ColumnRef column ->
          new ColumnRef(
              column.index(),
              column.name(),
              narrowed.getOrDefault(column.index(), column.type()),
              column.nullable());
      case LambdaVariable variable ->
          new LambdaVariable(
              variable.level(),
              variable.position(),
              variable.sql(),
              Objects.requireNonNullElse(Binding.find(variable, bound), variable.type()));
      case Call lambda when lambda.is(Builtin.LAMBDA) ->
          retypeLambda(lambda, Binding.of(lambda, -1, null, bound));
      case Call call when isSeenThrough(call) -> retypeThrough(call, bound);
      case Call call -> Expressions.mapArguments(call, argument -> retype(argument, bound));
      default -> value;
    };
  }

  private Expression retypeLambda(Call lambda, Binding<DataType> bound) {
    List<Expression> parts = lambda.arguments().stream().map(part -> retype(part, bound)).toList();
    return lambda.retyped(parts, parts.getFirst().type());
  }

  private Expression retypeThrough(Call call, @Nullable Binding<DataType> bound) {
    Expression first = retype(call.argument(0), bound);
    List<Expression> arguments = new ArrayList<>(List.of(first));
    for (int at = 1; at < call.arguments().size(); at++) {
      int element = elementParameter(call, at);
      Expression argument = call.argument(at);
      arguments.add(
          element < 0
              ? retype(argument, bound)
              : retypeLambda(
                  (Call) argument,
                  Binding.of(argument, element, first.type().memberTypes().getFirst(), bound)));
    }
    return switch (call.function()) {
      case Builtin.FIELD -> Functions.call(Builtin.FIELD, first, call.argument(1));
      case Builtin.ITEM, Builtin.GET, Builtin.ELEMENT_AT, Builtin.TRY_ELEMENT_AT ->
          call.retyped(arguments, first.type().memberTypes().getLast());
      case Builtin.SLICE, Builtin.FILTER -> call.retyped(arguments, first.type());
      case Builtin.TRANSFORM -> call.retyped(arguments, new ArrayType(arguments.getLast().type()));
      default -> call.withArguments(arguments);
    };
  }
}
