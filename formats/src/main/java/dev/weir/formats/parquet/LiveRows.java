package dev.weir.formats.parquet;

import dev.weir.formats.LastColumn;
import dev.weir.formats.MorselReader;
import dev.weir.memory.Raw;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.MappedBatch;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.PairedBatch;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Leaves the deleted rows out of what one driver reads, and gives the others their ids if those are
 * wanted.
 */
final class LiveRows implements MorselReader<ParquetFile.Morsel> {
  private final RowGroupReader stored;
  private final Selection live;
  private final SelectedBatch selected;

  /** The id of each file's first row, or none if the scan has no ids. */
  private final Map<Path, Long> firstIds;

  private final Vector ids;
  private final PairedBatch paired = new PairedBatch();
  private final MappedBatch numbered;
  private long firstId;
  private ListedFile.@Nullable Deletions deletions;

  /** The place in its file of the row group's first row. */
  private long groupStart;

  private Batch output = Batch.EMPTY;

  LiveRows(RowGroupReader stored, Map<Path, Long> firstIds, LastColumn id, Workspace workspace) {
    this.firstIds = firstIds;
    ids = new Vector(DataTypes.LongType, workspace);
    numbered = new MappedBatch(id.places());
    this.stored = stored;
    live = new Selection(workspace);
    selected = new SelectedBatch(workspace);
  }

  @Override
  public void start(ParquetFile.Morsel morsel) {
    deletions = morsel.file().deletions();
    groupStart = morsel.groupStart();
    firstId = firstIds.getOrDefault(morsel.input().path(), 0L);
    stored.start(morsel);
  }

  @Override
  public boolean next() {
    if (!stored.next()) {
      return false;
    }
    output = stored.batch();
    long end = groupStart + stored.nextRow();
    long first = end - output.size();
    if (!firstIds.isEmpty() && first < end) {
      long values = ids.start(output.size());
      for (int row = 0; row < output.size(); row++) {
        Raw.putLong(values + 8L * row, firstId + first + row);
      }
      output = numbered.show(paired.show(output, new OneColumn(ids)));
    }
    if (deletions != null && deletions.next(first, end) < end) {
      long rows = live.start(output.size());
      int count = 0;
      for (long row = first; row < end; row++) {
        for (long deleted = deletions.next(row, end); row < deleted; row++) {
          Raw.putInt(rows + 4L * count++, (int) (row - first));
        }
      }
      output = count == 0 ? Batch.EMPTY : selected.select(output, live.finish(count));
    }
    return true;
  }

  @Override
  public Batch batch() {
    return output;
  }

  @Override
  public void close() {
    stored.close();
  }
}
