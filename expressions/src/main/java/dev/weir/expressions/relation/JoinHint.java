package dev.weir.expressions.relation;

import java.util.Locale;
import java.util.Optional;

/** How a user wants a side joined. As in Spark, an earlier one wins over a later. */
public enum JoinHint {
  BROADCAST,
  MERGE,
  SHUFFLE_HASH;

  /** Finds a hint by any of Spark's names for it, in any case. */
  public static Optional<JoinHint> named(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "broadcast", "broadcastjoin", "mapjoin" -> Optional.of(BROADCAST);
      case "merge", "mergejoin", "shuffle_merge" -> Optional.of(MERGE);
      case "shuffle_hash" -> Optional.of(SHUFFLE_HASH);
      default -> Optional.empty();
    };
  }
}
