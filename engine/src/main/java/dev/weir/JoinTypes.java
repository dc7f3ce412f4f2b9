package dev.weir;

import dev.weir.core.NearMatch;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.relation.JoinType;
import java.util.List;
import java.util.Locale;

/** Spark's names for the types of join. */
final class JoinTypes {
  private JoinTypes() {}

  static JoinType parse(String name) {
    return switch (name.toLowerCase(Locale.ROOT).replace("_", "")) {
      case "inner", "cross" -> JoinType.INNER;
      case "left", "leftouter" -> JoinType.LEFT_OUTER;
      case "right", "rightouter" -> JoinType.RIGHT_OUTER;
      case "outer", "full", "fullouter" -> JoinType.FULL_OUTER;
      case "semi", "leftsemi" -> JoinType.LEFT_SEMI;
      case "anti", "leftanti" -> JoinType.LEFT_ANTI;
      default ->
          throw new WeirException(
              ErrorCode.INVALID_ARGUMENT,
              "There is no join type `"
                  + name
                  + "`."
                  + NearMatch.suggest(
                      name,
                      List.of(
                          "inner", "cross", "left", "right", "full", "left_semi", "left_anti")));
    };
  }
}
