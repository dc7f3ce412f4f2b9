package dev.weir.stress;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Sizes;
import dev.weir.memory.Budget;
import dev.weir.memory.MemoryPool;
import dev.weir.memory.Raw;
import dev.weir.runtime.resources.Resources;
import dev.weir.shuffle.files.SpillDirectory;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.rows.RowLayout;
import java.util.OptionalLong;

/** What the jcstress tests of one JVM share, since an engine's parts are slow to open. */
public final class Shared {
  public static final MemoryPool POOL = new MemoryPool(256 * Sizes.MIB);

  /** Rows of one bigint key. */
  public static final RowLayout KEYS =
      new RowLayout(new StructType().add("k", DataTypes.LongType, false), 1);

  static final SpillDirectory DIRECTORY =
      new SpillDirectory(
          Settings.DEFAULTS.with("spill.limit", "16m"),
          POOL.budget("files").reservation("files"),
          Faults.NONE);

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(DIRECTORY::close));
  }

  private Shared() {}

  /** An engine's parts, opened only in the JVMs whose tests need them. */
  public static final class Running {
    public static final Resources RESOURCES =
        Resources.open(
            Settings.DEFAULTS.with("memory", "1g").with("threads", "2"),
            Faults.NONE,
            OptionalLong.empty(),
            _ -> {});

    static {
      Runtime.getRuntime().addShutdownHook(new Thread(RESOURCES::close));
    }

    private Running() {}
  }

  public static Workspace workspace(Budget budget) {
    return Workspace.of(budget.reservation("driver"), Settings.DEFAULTS);
  }

  /** Returns the address of one row of {@link #KEYS}. */
  public static long row(long key, Workspace workspace) {
    long row = workspace.buffer().ensure(16);
    Raw.putLong(row, key);
    return row;
  }
}
