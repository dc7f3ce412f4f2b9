package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The joins that treat some named keys apart from the rest. Each gives the plain join's rows. */
final class HotKeyJoins {
  private static final int MOST_SALTS = 10_000;

  private final DataFrame left;
  private final DataFrame right;
  private final String[] keys;
  private final String type;
  private final DataFrame hot;

  HotKeyJoins(DataFrame left, DataFrame right, String[] keys, String type, DataFrame hotKeys) {
    if (keys.length == 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A join with hot keys needs a column to join on.");
    }
    this.left = left;
    this.right = right;
    this.keys = keys.clone();
    this.type = type;
    hot = hotKeys.select(ColumnNames.exactly(keys)).distinct();
  }

  static int checkSalts(int salts) {
    if (salts < 1 || salts > MOST_SALTS) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The number of salts is from 1 to %,d, not %d.".formatted(MOST_SALTS, salts));
    }
    return salts;
  }

  DataFrame split() {
    return only(left, "semi")
        .join(functions.broadcast(only(right, "semi")), keys, type)
        .union(only(left, "anti").join(only(right, "anti").hint("shuffle_hash"), keys, type));
  }

  private DataFrame only(DataFrame side, String filter) {
    return side.join(functions.broadcast(hot), keys, filter);
  }

  DataFrame salted(int salts) {
    checkSalts(salts);
    JoinType parsed = JoinTypes.parse(type);
    if (!Plans.padsLeft(parsed)) {
      return salted(salts, type);
    }
    // A copy cannot tell whether the other copies had a match, so the unmatched come from
    // elsewhere.
    DataFrame unmatched = left.limit(0).join(right.join(left, keys, "anti"), keys, type);
    return salted(salts, parsed == JoinType.FULL_OUTER ? "left" : "inner").union(unmatched);
  }

  /** The salt comes from a row's values, so a row has the same one in every run. */
  private DataFrame salted(int salts, String plainType) {
    String salt = unusedName();
    Column own = ColumnNames.exactly(salt)[0];
    Column hash = functions.xxhash64(left.pinnedColumns().toArray(Column[]::new));
    DataFrame spread =
        left.join(
                functions.broadcast(hot.withColumn(salt, functions.lit((long) salts))),
                keys,
                "left")
            .withColumn(salt, functions.pmod(hash, functions.coalesce(own, functions.lit(1L))));
    DataFrame numbers =
        left.then(
                new QueryTree.TableFunction(
                    "range", Column.terms(functions.lit(salts)), Position.NONE))
            .toDF(salt);
    DataFrame copied =
        right
            .join(functions.broadcast(hot.crossJoin(numbers)), keys, "left")
            .withColumn(salt, functions.coalesce(own, functions.lit(0L)));
    String[] withSalt = Stream.concat(Stream.of(keys), Stream.of(salt)).toArray(String[]::new);
    return spread.join(copied.hint("shuffle_hash"), withSalt, plainType).drop(salt);
  }

  private String unusedName() {
    Set<String> taken =
        ColumnNames.set(Plans.joined(List.of(left.columns()), List.of(right.columns())));
    return Stream.iterate("salt", name -> name + "_")
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }
}
