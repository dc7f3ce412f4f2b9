package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.planner.analysis.Relation;
import dev.weir.session.Session;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The methods of {@link DataFrame} that change many columns at once. */
abstract sealed class FrameReshaping extends FramePartitioning permits DataFrame {
  FrameReshaping(Session session, Relation relation) {
    super(session, relation);
  }

  /** Applies a function to this DataFrame, so that steps of your own can be chained. */
  public DataFrame transform(Function<DataFrame, DataFrame> step) {
    return step.apply(self());
  }

  /**
   * Replaces columns, or adds them in the map's order. Each value reads the columns as they were.
   */
  public DataFrame withColumns(Map<String, Column> values) {
    Map<String, Column> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.forEach((name, value) -> {
      if (named.put(name, value.as(name)) != null) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT, "The column `" + name + "` is given twice.");
      }
    });
    List<String> names = List.of(columns());
    List<Column> own = self().pinnedColumns();
    Set<String> present = ColumnNames.set(names);
    Stream<Column> kept =
        IntStream.range(0, own.size())
            .mapToObj(at -> named.getOrDefault(names.get(at), own.get(at)));
    Stream<Column> added =
        values.entrySet().stream()
            .filter(entry -> !present.contains(entry.getKey()))
            .map(entry -> entry.getValue().as(entry.getKey()));
    return self().select(Stream.concat(kept, added).toArray(Column[]::new));
  }

  /** Renames columns one after another, in the map's order. */
  public DataFrame withColumnsRenamed(Map<String, String> names) {
    DataFrame renamed = self();
    for (Map.Entry<String, String> name : names.entrySet()) {
      renamed = renamed.withColumnRenamed(name.getKey(), name.getValue());
    }
    return renamed;
  }

  /** Unpivots every column that is not among the ids. */
  public DataFrame unpivot(Column[] ids, String nameColumn, String valueColumn) {
    DataFrame rest = self();
    for (Column id : ids) {
      rest = rest.drop(id);
    }
    return unpivot(ids, rest.pinnedColumns().toArray(Column[]::new), nameColumn, valueColumn);
  }

  /**
   * Turns columns into rows: for each row and each of the values, the ids, its name and itself,
   * even if null.
   */
  public DataFrame unpivot(Column[] ids, Column[] values, String nameColumn, String valueColumn) {
    if (values.length == 0) {
      throw new WeirException(ErrorCode.INVALID_ARGUMENT, "There is no column to unpivot.");
    }
    Column[] names =
        Stream.of(self().select(values).columns()).map(functions::lit).toArray(Column[]::new);
    DataFrame rows =
        self()
            .select(
                Stream.concat(
                        Stream.of(ids), Stream.of(functions.posexplode(functions.array(values))))
                    .toArray(Column[]::new));
    Column[] result = rows.pinnedColumns().toArray(Column[]::new);
    int position = result.length - 2;
    result[position] = functions.get(functions.array(names), result[position]).as(nameColumn);
    result[position + 1] = result[position + 1].as(valueColumn);
    return rows.select(result);
  }
}
