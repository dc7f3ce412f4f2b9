package dev.weir.formats;

import dev.weir.core.FieldNames;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.time.Zone;
import dev.weir.formats.files.KeyValues;
import dev.weir.formats.files.Listing;
import dev.weir.formats.files.PartitionNames;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import dev.weir.vectors.VectorBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Rules out the folders of keys whose values fail a query's conditions, before they are listed. A
 * folder that is not as its table declares is never ruled out.
 */
public final class KeyConditions implements Listing.Partitions {
  private final StructType keys;
  private final OpenContext context;

  /**
   * The conditions on keys alone, over {@link #keys}, by the level of the last key that they read.
   */
  private final NavigableMap<Integer, List<Expression>> conditions = new TreeMap<>();

  /**
   * Takes a table's columns, the names of its keys from the top level down, and conditions over the
   * columns.
   */
  public KeyConditions(
      StructType schema, List<String> names, List<Expression> filters, OpenContext context) {
    this.context = context;
    List<String> columns = List.of(schema.fieldNames());
    List<Integer> places =
        names.stream()
            .map(name -> columns.indexOf(FieldNames.find(columns, name).orElseThrow()))
            .toList();
    keys = new StructType(places.stream().map(schema::field).toList());
    for (Expression filter : filters) {
      if (!Expressions.columns(filter).isEmpty()
          && Expressions.columns(filter).stream().allMatch(places::contains)) {
        Expression moved =
            Expressions.replaceColumns(
                filter, column -> column.withIndex(places.indexOf(column.index())));
        conditions
            .computeIfAbsent(Expressions.columns(moved).length() - 1, _ -> new ArrayList<>())
            .add(moved);
      }
    }
  }

  @Override
  public int levels() {
    return conditions.isEmpty() ? 0 : conditions.lastKey() + 1;
  }

  @Override
  public Set<String> ruledOut(List<String> above, List<String> names) {
    List<Expression> due = conditions.get(above.size());
    if (due == null) {
      return Set.of();
    }
    return context.withWorkspace(
        "Choosing folders",
        workspace -> {
          VectorBatch values =
              new VectorBatch(
                  new StructType(keys.fields().subList(0, above.size() + 1)), workspace);
          Condition condition =
              new Condition(Expressions.and(due), new EvaluationContext(workspace));
          boolean known =
              IntStream.range(0, above.size())
                  .allMatch(level -> fill(values, level, above.get(level)));
          return names.stream()
              .filter(name ->
                  known
                      && fill(values, above.size(), name)
                      && !PartitionedTable.mayPass(condition, values.resize(1)))
              .collect(Collectors.toSet());
        });
  }

  /** Returns false if a name gives no value of its level's key. */
  private boolean fill(VectorBatch values, int level, String name) {
    if (!PartitionNames.isPartition(name)
        || !PartitionNames.key(name).equalsIgnoreCase(keys.field(level).name())) {
      return false;
    }
    String text = PartitionNames.value(name);
    Object value =
        text == null
            ? null
            : KeyValues.parse(keys.field(level).dataType(), text, Zone.of(context.settings()))
                .orElse(null);
    Values.setConstant(values.column(level), 1, value);
    return text == null || value != null;
  }
}
