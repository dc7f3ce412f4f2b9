package dev.weir.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.tables.LiteralTable;
import dev.weir.tables.Table;
import dev.weir.types.DataTypes;
import dev.weir.types.MapType;
import dev.weir.types.StructType;
import dev.weir.vectors.NestedValue;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a log's commits say of themselves. Kernel gives only some of it, and writers differ in its
 * types.
 */
record History(DeltaLog log) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final MapType TEXTS = new MapType(DataTypes.StringType, DataTypes.StringType);
  private static final StructType COLUMNS =
      new StructType()
          .add("version", DataTypes.LongType)
          .add("timestamp", DataTypes.TimestampType)
          .add("operation", DataTypes.StringType)
          .add("operationParameters", TEXTS)
          .add("operationMetrics", TEXTS)
          .add("userName", DataTypes.StringType)
          .add("userMetadata", DataTypes.StringType)
          .add("engineInfo", DataTypes.StringType);

  Table latest(long limit) throws IOException {
    var _ = log.requireLatest();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (FileStatus commit : log.commits().reversed().stream().limit(limit).toList()) {
      JsonNode info = information(commit);
      rows.add(
          new @Nullable Object[] {
            FileNames.deltaVersion(commit.getPath()),
            // As time travel does, this goes by the file's time unless the table keeps its own.
            Instant.ofEpochMilli(
                info.path("inCommitTimestamp").asLong(commit.getModificationTime())),
            info.path("operation").textValue(),
            texts(info.path("operationParameters")),
            texts(info.path("operationMetrics")),
            info.path("userName").textValue(),
            info.path("userMetadata").textValue(),
            info.path("engineInfo").textValue()
          });
    }
    return new LiteralTable("history", COLUMNS, rows);
  }

  private JsonNode information(FileStatus commit) throws IOException {
    try (InputStream in = log.files.newInputFile(commit.getPath(), commit.getSize()).newStream();
        MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(in)) {
      while (actions.hasNextValue()) {
        JsonNode info = actions.nextValue().path("commitInfo");
        if (info.isObject()) {
          return info;
        }
      }
      return MissingNode.getInstance();
    }
  }

  private static NestedValue texts(JsonNode object) {
    List<String> members = new ArrayList<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      members.add(field.getKey());
      members.add(
          field.getValue().isTextual()
              ? field.getValue().textValue()
              : field.getValue().toString());
    }
    return NestedValue.of(TEXTS, members);
  }
}
