package dev.weir.expressions.eval;

import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.TryEvaluator;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.compose.OneColumn;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An expression of one column. When that column is dictionary-coded, the expression runs once on
 * the entries and the result keeps the codes, so the result's entries may repeat.
 */
final class DictionaryEvaluator implements Evaluator {
  private static final int MOST_ENTRIES = 8192;

  private final Call call;
  private final int column;
  private final CompileContext compiler;
  private @Nullable Evaluator onRows;
  private @Nullable Evaluator onEntries;
  private @Nullable Vector result;
  private @Nullable Vector owned;

  private final LongSupplier version;
  private long computedVersion;
  private long sourceId = -1;
  private long rowsSeen;
  private boolean tried;
  private @Nullable Vector entries;
  private long entriesId;

  DictionaryEvaluator(Call call, int column, CompileContext compiler, LongSupplier version) {
    this.version = version;
    this.call = call;
    this.column = column;
    this.compiler = compiler;
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector source = input.column(column);
    boolean coded = source.encoding() == Vector.Encoding.DICTIONARY;
    Vector computed =
        coded ? entriesFor(source.dictionary(), source.dictionaryId(), source.size()) : null;
    if (computed == null) {
      onRows = onRows == null ? compiler.compile(call) : onRows;
      return onRows.evaluate(input);
    }
    if (result == null) {
      result = new Vector(call.type(), compiler.workspace());
    }
    Raw.copy(
        source.codes(),
        result.startDictionary(input.size(), computed, entriesId),
        4L * input.size());
    return result;
  }

  int column() {
    return column;
  }

  /**
   * Returns the expression's value for each of a dictionary's entries, or null to have it computed
   * for some more rows instead.
   */
  @Nullable Vector entriesFor(Vector dictionary, long id, int rows) {
    if (id != sourceId || computedVersion != version.getAsLong()) {
      computedVersion = version.getAsLong();
      sourceId = id;
      rowsSeen = 0;
      tried = false;
      entries = null;
    }
    rowsSeen += rows;
    // Waiting for as many rows as entries bounds the waste on a dictionary that is little used.
    if (!tried && dictionary.size() <= Math.min(rowsSeen, MOST_ENTRIES)) {
      tried = true;
      // The empty bytes under a null may be an entry that no row uses, and are no nested value.
      entries = dictionary.type().kind().isNested() ? null : compute(dictionary);
      entriesId = Vector.newDictionaryId();
    }
    return entries;
  }

  /** Returns a number that changes with what {@link #entriesFor} gives. */
  long entriesId() {
    return entriesId;
  }

  private @Nullable Vector compute(Vector dictionary) {
    if (onEntries == null) {
      onEntries = compiler.compile(call);
      owned = new Vector(call.type(), compiler.workspace());
    }
    Vector values = TryEvaluator.attempt(onEntries, new OneColumn(dictionary, column + 1));
    // No row may use the entry that failed; if one does, it fails again by itself.
    return values == null ? null : copy(values, Objects.requireNonNull(owned));
  }

  /** The same entries may come again in other memory, so the result must not point into them. */
  private static Vector copy(Vector from, Vector into) {
    int rows = from.size();
    long values = into.start(rows);
    Raw.copy(from.values(), values, (long) rows * from.width());
    if (from.nulls() != 0) {
      Raw.copy(from.nulls(), into.startNulls(), rows);
    }
    for (int row = 0; Storage.of(from.type()) == Storage.VIEW && row < rows; row++) {
      Views.own(values + (long) row * Views.BYTES, into.heap());
    }
    return into;
  }
}
