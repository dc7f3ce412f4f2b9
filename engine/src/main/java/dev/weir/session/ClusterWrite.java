package dev.weir.session;

import dev.weir.core.Faults;
import dev.weir.core.Settings;
import dev.weir.core.Workers;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.output.Destination;
import dev.weir.formats.output.FilesRead;
import dev.weir.formats.output.SharedWrite;
import dev.weir.formats.output.WriteJob;
import dev.weir.formats.output.WriteOptions;
import dev.weir.planner.analysis.Relation;
import dev.weir.runtime.cluster.TaskSink;
import dev.weir.session.files.FileFormat;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSink;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** A write of one of Weir's own formats, as a cluster's tasks are told of it. */
record ClusterWrite(
    FileFormat format, Map<String, String> options, StructType schema, Destination destination)
    implements Serializable {
  private SharedWrite shared(Settings settings, Faults faults) {
    OutputFormat<?> output =
        format.output(schema, format.outputOptions(options, WriteOptions.NAMES));
    return new SharedWrite(new WriteJob(output, destination, settings, Workers.NONE, faults));
  }

  private record Task(ClusterWrite write, Path scratch) implements TaskSink {
    @Override
    public Serializable take(Settings settings, ObjLongConsumer<BatchSink> rows) {
      // A task runs on one thread, which keeps whatever order the rows have.
      return write
          .shared(settings, Faults.NONE)
          .writePart(scratch, (sinks, writerBytes) -> rows.accept(sinks.apply(true), writerBytes));
    }
  }

  /** Writes rows that are arranged already, and counts them. */
  long run(Session session, Relation rows, FilesRead sources) {
    return shared(session.settings(), session.engine().resources().faults())
        .run(
            scratch ->
                session
                    .queries()
                    .onCluster(
                        rows, (cluster, query) -> cluster.runInto(query, new Task(this, scratch)))
                    .stream()
                    .map(SharedWrite.Part.class::cast)
                    .toList(),
            sources);
  }
}
