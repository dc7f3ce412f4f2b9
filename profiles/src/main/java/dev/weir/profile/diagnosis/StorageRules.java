package dev.weir.profile.diagnosis;

import dev.weir.core.Sizes;
import dev.weir.profile.Finding;
import dev.weir.profile.Operator;
import dev.weir.profile.Profile;
import dev.weir.profile.Traffic;
import dev.weir.profile.text.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;

/** Time that went to files: to writing rows that did not fit, and to opening many small inputs. */
final class StorageRules {
  private static final long LEAST_SPILL = 8 * Sizes.MIB;
  private static final int MANY_FILES = 50;
  private static final long SMALL_FILE = Sizes.MIB;

  private final Profile profile;
  private final Operator heaviest;

  StorageRules(Profile profile) {
    this.profile = profile;
    heaviest =
        Collections.max(
            profile.operators(),
            Comparator.comparingLong(operator -> operator.measured().traffic().spilled()));
  }

  /** Reports a query's spill once, at the operator that had most of it. */
  Optional<Finding> heavySpill(Operator operator) {
    Traffic all = profile.traffic();
    if (operator.id() != heaviest.id()
        || all.spilled() < Math.max(LEAST_SPILL, profile.peakBytes() / 2)
        || "files".equals(profile.settings().get("shuffle.mode"))) {
      return Optional.empty();
    }
    long own = operator.measured().traffic().spilled();
    long result =
        all.spilled()
            - profile.operators().stream()
                .mapToLong(each -> each.measured().traffic().spilled())
                .sum();
    String setting = profile.settings().containsKey("query.memory") ? "query.memory" : "memory";
    boolean crowded = profile.peakBytes() < profile.memoryLimit() / 2;
    return Optional.of(
        new Finding(
            Finding.Kind.HEAVY_SPILL,
            operator.id(),
            "The query spilled " + Units.bytes(all.spilled()) + " to disk",
            "That is %s its peak memory of %s, under a limit of %s, and came to %s once compressed. %s spilled %s of it."
                .formatted(
                    Units.times(all.spilled(), profile.peakBytes()),
                    Units.bytes(profile.peakBytes()),
                    Units.bytes(profile.memoryLimit()),
                    Units.bytes(all.written()),
                    result > own ? "Keeping the result" : operator.label(),
                    Units.bytes(Math.max(result, own))),
            (crowded
                    ? "Other queries or cached tables held most of the memory: free some, or raise memory."
                    : "Raise "
                        + setting
                        + " to about "
                        + Math.ceilDiv(profile.peakBytes() + all.spilled(), Sizes.MIB)
                        + "m.")
                + " Or carry less: select fewer columns, and filter or aggregate earlier."));
  }

  static Optional<Finding> smallFiles(Operator scan) {
    Operator.Planned table = scan.planned();
    if (table.files() < MANY_FILES || table.fileBytes() / table.files() >= SMALL_FILE) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.Kind.SMALL_FILES,
            scan.id(),
            scan.label() + " reads many small files",
            "The table %s has %s of about %s each. Every one is listed and opened on its own; the scan took %s."
                .formatted(
                    Units.cut(table.table(), 200),
                    Units.count(table.files(), "file"),
                    Units.bytes(table.fileBytes() / table.files()),
                    Units.time(scan.measured().nanos())),
            "Merge them with `weir compact`, and write fewer partitions in future. If the table is read often, cache it."));
  }
}
