package dev.weir.runtime.results;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.weir.memory.Raw;
import dev.weir.operators.simple.RangeSource;
import dev.weir.stress.Shared;
import dev.weir.tables.memory.RowStore;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchWriter;
import java.util.function.Consumer;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** One thread takes a result's buffers away while another reads its two batches. */
@JCStressTest
@State
@Outcome(id = "1500, 1124250", expect = ACCEPTABLE, desc = "Each row is read once.")
public class ReadAgainstSpill {
  private static final StructType SCHEMA = Shared.KEYS.schema();

  private final RowStore rows = Shared.Running.RESOURCES.newRows("result", SCHEMA);
  private final RowsReader reader = new RowsReader(rows, 1);

  public ReadAgainstSpill() {
    Workspace workspace = rows.newWorkspace();
    BatchWriter writer = rows.store().open(workspace);
    for (BatchReader numbers = new RangeSource(SCHEMA, 0, 1500, 1).open(workspace);
        numbers.next(); ) {
      writer.write(numbers.batch(), 0);
    }
    writer.finish();
  }

  @Actor
  public void read(JJ_Result result) {
    Consumer<Batch> add =
        batch -> {
          result.r1 += batch.size();
          for (int row = 0; row < batch.size(); row++) {
            result.r2 += Raw.getLong(batch.column(0).values() + 8L * row);
          }
        };
    while (reader.next(add)) {}
  }

  @Actor
  public void spill() {
    reader.spill(Long.MAX_VALUE);
  }

  @Arbiter
  public void close(JJ_Result result) {
    rows.close();
  }
}
