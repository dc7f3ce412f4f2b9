package dev.weir.formats.spi;

import dev.weir.tables.Table;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * A change to one version of a table, which replaces some of its files. The files go by their
 * numbers, which are the high bits of their {@linkplain ListedFile#ROW_BITS rows' ids}.
 */
public interface FileRewrite extends TableLayout.Source {
  /** Why files are replaced. */
  enum Kind {
    DELETE,
    UPDATE,
    MERGE,
    /** A MERGE that only inserts. */
    MERGE_INSERTS,
    /** The rows that meet a condition give way to others. */
    REPLACE_WHERE,
    /** The rows stay as they are. */
    OPTIMIZE
  }

  /**
   * Returns the version's rows, with their ids as a last column. What its scans could have seen
   * must stay as it is until the commit.
   */
  Table rows();

  /**
   * Returns the rows of some of the files, likewise.
   *
   * @param omitted the ids of rows to leave out, in order
   */
  Table rowsOf(Set<Integer> files, long[] omitted);

  /** Returns how many rows a file has, if that is known. */
  OptionalLong rowCount(int file);

  /** Returns those of some files that are worth merging with others of their partition. */
  Set<Integer> worthMerging(Set<Integer> files);

  /**
   * Is told of the tables from which the change was worked out, which may include this one by
   * another way.
   */
  void dependsOn(List<Table> sources);

  /**
   * Replaces some files by new ones, all or nothing, and returns how many of those there are.
   *
   * @param rows the queries that fill them, whose columns are matched to the table's by name
   * @param metrics what the table's history is to say of the change
   */
  int commit(Set<Integer> files, List<PendingRows> rows, Map<String, Long> metrics);
}
