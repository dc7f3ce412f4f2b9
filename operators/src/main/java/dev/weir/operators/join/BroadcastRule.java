package dev.weir.operators.join;

import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.function.BooleanSupplier;

/**
 * Whether a join's side, once measured, becomes one table for all drivers or for all executors.
 * Sizes are those of the built table.
 *
 * @param buildThreshold {@code broadcast.threshold}, or more if the probe side's order lets a
 *     larger table serve
 * @param name what errors call the join
 */
public record BroadcastRule(
    HashJoin.Wish wish, boolean keyless, long buildThreshold, Settings settings, String name) {
  /** What the rule chose, and why that is not as planned, if it is not. */
  public record Verdict(boolean broadcasts, String reason) {}

  /** Returns the size of a table of some rows that take some bytes. */
  public static long size(long rows, long bytes) {
    return JoinTable.builtBytes(rows, bytes);
  }

  /** Returns whether only the limit, and not the measured size, can stop the broadcast. */
  public boolean isPlanned() {
    return wish == HashJoin.Wish.HINTED
        || (wish == HashJoin.Wish.EXPECTED && !settings.get(Settings.ADAPTIVE));
  }

  /** Returns whether the plan expects both sides to be distributed into partitions. */
  public boolean expectsShuffle() {
    return wish == HashJoin.Wish.NOT_EXPECTED || wish == HashJoin.Wish.REFUSED;
  }

  boolean failsOnOverflow() {
    return settings.get(Settings.BROADCAST_OVERFLOW).equals("fail");
  }

  void checkLimit(long rows, long bytes) {
    long limit = settings.get(Settings.BROADCAST_LIMIT);
    long size = size(rows, bytes);
    if (size > limit) {
      throw new WeirException(
          ErrorCode.BROADCAST_LIMIT,
          ("The broadcast side of %s reached %s in %,d rows, past `broadcast.limit` of %s. Raise the"
                  + " limit, or set `broadcast.overflow` to shuffle.")
              .formatted(name, Sizes.format(size), rows, Sizes.format(limit)));
    }
  }

  /**
   * Decides for the build side.
   *
   * @param shares makes the table, or returns false if there is no memory for it
   */
  public Verdict forBuild(long rows, long bytes, BooleanSupplier shares) {
    long size = size(rows, bytes);
    String measured = "the build side is " + Sizes.format(size);
    if (wish == HashJoin.Wish.REFUSED) {
      return new Verdict(false, "");
    } else if (!isPlanned() && !isSmall(size) && !suitsOrder(size)) {
      return new Verdict(
          false, wish == HashJoin.Wish.EXPECTED ? measured + ", past broadcast.threshold" : "");
    } else if (size > settings.get(Settings.BROADCAST_LIMIT)) {
      if (wish != HashJoin.Wish.NOT_EXPECTED && failsOnOverflow()) {
        checkLimit(rows, bytes);
      }
      return new Verdict(false, measured + ", past broadcast.limit");
    } else if (!shares.getAsBoolean()) {
      return new Verdict(false, measured + ", more than memory can spare");
    }
    if (!isPlanned() && !isSmall(size)) {
      return new Verdict(true, measured + ", and the other side comes in the order of the key");
    }
    return new Verdict(
        true, wish == HashJoin.Wish.NOT_EXPECTED ? measured + ", within broadcast.threshold" : "");
  }

  /** Decides for the probe side, once the build side has not been broadcast. */
  public Verdict forProbe(long buildSize, long probeSize, BooleanSupplier shares) {
    boolean swaps =
        wish != HashJoin.Wish.REFUSED
            && wish != HashJoin.Wish.HINTED
            && isSmall(probeSize)
            && !isSmall(buildSize)
            && probeSize <= settings.get(Settings.BROADCAST_LIMIT)
            && shares.getAsBoolean();
    return new Verdict(
        swaps,
        swaps
            ? "the build side is %s, past broadcast.threshold, and the other only %s"
                .formatted(Sizes.format(buildSize), Sizes.format(probeSize))
            : "");
  }

  /** Returns whether a table of some size is shared for the order in which it will be probed. */
  boolean suitsOrder(long size) {
    return settings.get(Settings.ADAPTIVE)
        && wish != HashJoin.Wish.REFUSED
        && buildThreshold > settings.get(Settings.BROADCAST_THRESHOLD)
        && size <= buildThreshold;
  }

  private boolean isSmall(long size) {
    long threshold = settings.get(Settings.BROADCAST_THRESHOLD);
    // With no keys there is one partition, so only a broadcast can keep every driver busy.
    return settings.get(Settings.ADAPTIVE) && (size <= threshold || (keyless && threshold >= 0));
  }
}
