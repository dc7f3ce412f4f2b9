package dev.weir.planner.optimizer.aggregation;

import dev.weir.core.Planning;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Limits;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Plans an aggregation with several lists of DISTINCT arguments, in one pass and at a cost that is
 * linear in their number.
 *
 * <ol>
 *   <li>Each row is given once for each variant: a list of DISTINCT arguments, or some plain calls.
 *       A tag says which. Variants that apply the same functions to the same types share their
 *       columns, so rows stay narrow. The other columns are null, which every function ignores.
 *   <li>Grouping by the keys, the tag and the DISTINCT arguments removes duplicates, and computes
 *       the plain calls.
 *   <li>Grouping by the keys and the tag applies the DISTINCT functions.
 *   <li>Each group's rows are pivoted into one, by one digit of the tag at a time.
 * </ol>
 */
final class DistinctVariants {
  /** With no more variants, the third step pivots as it goes. */
  private static final int FEW_VARIANTS = 4;

  /** A pivot tests each row against every value of its digit. */
  private static final int RADIX = 16;

  /** A variant takes at least this many plain calls of the same form. */
  private static final int LEAST_PLAIN_CALLS = 4;

  /**
   * A call with its arguments left out. Only calls of one form share a state, as a sum could
   * overflow on what is only counted.
   */
  private record Form(Aggregation call, List<DataType> arguments) {
    static Form of(Aggregation call) {
      return new Form(
          call.withArguments(List.of()), call.arguments().stream().map(Expression::type).toList());
    }
  }

  /**
   * Names the columns for some arguments; {@code number} parts those of one variant that have the
   * same forms.
   */
  private record Slot(Set<Form> forms, int number) {}

  /** A call that is still to be applied to the rows that have a tag. */
  private record Pending(Aggregation call, int tag) {}

  private final Aggregate aggregate;
  private final ColumnIds ids;
  private final Map<Slot, List<ColumnRef>> slots = new LinkedHashMap<>();
  private final List<Map<ColumnRef, Expression>> variants = new ArrayList<>();
  private final Set<ColumnRef> distinctColumns = new LinkedHashSet<>();
  private final Map<Aggregation, ColumnRef> plainResults = new LinkedHashMap<>();

  /** For each of the aggregation's calls, what the next step does. */
  private final Map<Aggregation, Pending> pending = new LinkedHashMap<>();

  DistinctVariants(Aggregate aggregate, ColumnIds ids) {
    this.aggregate = aggregate;
    this.ids = ids;
    Map<List<Expression>, List<Aggregation>> byArguments = new LinkedHashMap<>();
    Map<Form, List<Aggregation>> byForm = new LinkedHashMap<>();
    for (Aggregation call : aggregate.calls()) {
      if (call.distinct()) {
        byArguments.computeIfAbsent(call.arguments(), _ -> new ArrayList<>()).add(call);
      } else {
        byForm.computeIfAbsent(Form.of(call), _ -> new ArrayList<>()).add(call);
      }
    }
    byArguments.forEach(this::addDistinct);
    byForm.forEach((form, calls) -> addPlain(form, calls, byArguments.size()));
  }

  private void addDistinct(List<Expression> arguments, List<Aggregation> calls) {
    int tag = variants.size();
    List<ColumnRef> columns =
        place(
            arguments, new Slot(calls.stream().map(Form::of).collect(Collectors.toSet()), 0), tag);
    distinctColumns.addAll(columns);
    calls.forEach(call -> pending.put(call, new Pending(Aggregations.plain(call, columns), tag)));
  }

  /**
   * Every variant's rows carry the plain states, so those are spread over up to as many variants
   * again.
   */
  private void addPlain(Form form, List<Aggregation> calls, int firstTag) {
    int each = Math.max(LEAST_PLAIN_CALLS, Math.ceilDiv(calls.size(), firstTag));
    for (int at = 0; at < calls.size(); at++) {
      Aggregation call = calls.get(at);
      int tag = firstTag + at / each;
      Aggregation placed =
          Aggregations.plain(call, place(call.arguments(), new Slot(Set.of(form), at % each), tag));
      pending.put(
          call,
          new Pending(
              only(plainResults.computeIfAbsent(placed, _ -> Aggregations.result(call, ids))),
              tag));
    }
  }

  /** Gives a slot's columns their values in one variant. */
  private List<ColumnRef> place(List<Expression> arguments, Slot slot, int tag) {
    if (tag == variants.size()) {
      variants.add(new HashMap<>());
    }
    List<ColumnRef> columns =
        slots.computeIfAbsent(
            slot, _ -> arguments.stream().map(value -> ids.columnFor(value).asNullable()).toList());
    for (int at = 0; at < columns.size(); at++) {
      variants.get(tag).put(columns.get(at), arguments.get(at));
    }
    return columns;
  }

  /** Picks the value of the one row that has any. */
  private static Aggregation only(ColumnRef value) {
    return new Aggregation(Function.MAX, List.of(value), false, value.type());
  }

  LogicalPlan plan() {
    ColumnRef tag = ids.column("variant", DataTypes.IntegerType, false);
    List<ColumnRef> keys = Plans.joined(aggregate.keys(), List.of(tag));
    LogicalPlan rows =
        new Aggregate(
            expanded(tag),
            Plans.joined(keys, List.copyOf(distinctColumns)),
            List.copyOf(plainResults.values()),
            List.copyOf(plainResults.keySet()));
    int tags = variants.size();
    for (int radix = tags <= FEW_VARIANTS ? tags : 1; ; radix = RADIX) {
      Extension computed = new Extension(ids);
      boolean last = tags <= radix;
      Expression digit = last ? tag : Functions.call("%", tag, Literal.of(radix));
      Map<Aggregation, ColumnRef> results = pivot(digit, radix);
      if (!last && radix > 1) {
        tag = computed.column(Functions.call("div", tag, Literal.of(radix)));
      }
      keys = last ? aggregate.keys() : Plans.joined(aggregate.keys(), List.of(tag));
      rows =
          new Aggregate(
              computed.over(rows),
              keys,
              List.copyOf(results.values()),
              List.copyOf(results.keySet()));
      if (last) {
        return finished(rows);
      }
      tags = Math.ceilDiv(tags, radix);
    }
  }

  private LogicalPlan expanded(ColumnRef tag) {
    List<ColumnRef> columns = slots.values().stream().flatMap(List::stream).toList();
    Limits.checkParts((long) columns.size() * variants.size());
    List<List<Expression>> rows = new ArrayList<>();
    for (Map<ColumnRef, Expression> variant : variants) {
      Planning.step();
      List<Expression> row = new ArrayList<>(List.of(Literal.of(rows.size())));
      columns.forEach(
          column -> row.add(variant.getOrDefault(column, new Literal(null, column.type()))));
      rows.add(row);
    }
    return new LogicalPlan.Expand(aggregate.input(), Plans.joined(List.of(tag), columns), rows);
  }

  /**
   * Returns the calls that apply each pending one to the rows with its tag's last digit, and leaves
   * pending their results.
   */
  private Map<Aggregation, ColumnRef> pivot(Expression digit, int radix) {
    Map<Aggregation, ColumnRef> results = new LinkedHashMap<>();
    pending.replaceAll((written, next) -> {
      Expression wanted =
          radix == 1 ? Literal.TRUE : Functions.call("=", digit, Literal.of(next.tag() % radix));
      ColumnRef result =
          results.computeIfAbsent(
              Aggregates.where(next.call(), wanted),
              _ -> Aggregations.result(written, ids).asNullable());
      return new Pending(only(result), next.tag() / radix);
    });
    return results;
  }

  private LogicalPlan finished(LogicalPlan pivoted) {
    List<Expression> values = new ArrayList<>();
    for (Aggregation call : aggregate.calls()) {
      Expression value = Objects.requireNonNull(pending.get(call)).call().arguments().getFirst();
      // The max of no rows is null, where a count is 0.
      values.add(call.nullable() ? value : Functions.call("coalesce", value, Literal.of(0L)));
    }
    return new LogicalPlan.Extend(pivoted, aggregate.results(), values);
  }
}
