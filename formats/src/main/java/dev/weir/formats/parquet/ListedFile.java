package dev.weir.formats.parquet;

import dev.weir.formats.files.InputFile;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A Parquet file, and what the log of its table says of it. Thread-safe. */
public interface ListedFile {
  /**
   * The low bits of a row's id, which give its place in its file. The others are the file's number.
   */
  int ROW_BITS = 40;

  /** The rows of a file that no longer count. */
  interface Deletions extends Serializable {
    /** Returns the first deleted row from one on, or {@code end} if there is none before that. */
    long next(long from, long end);

    /** Returns the rows whose ids are among some in order, in a file whose first row has an id. */
    static Deletions listed(long[] ids, long firstId) {
      return (from, end) -> {
        int found = Arrays.binarySearch(ids, firstId + from);
        int next = found < 0 ? ~found : found;
        return next < ids.length ? Math.min(ids[next] - firstId, end) : end;
      };
    }

    /** Returns these rows and some others. */
    default Deletions and(Deletions others) {
      return (from, end) -> next(from, others.next(from, end));
    }
  }

  InputFile input();

  /** Returns what tells it from the other files of its table. */
  int number();

  /** Is told that a scan has not ruled it out. */
  void noteScan();

  /** Returns how many rows it has that are not deleted, or a guess. */
  long estimatedRows();

  /** Returns what is known of some of the table's columns, without opening the file. */
  List<ValueRange> ranges(List<String> columns);

  /** Reads which rows are deleted, if any are. */
  Optional<Deletions> deletions();
}
