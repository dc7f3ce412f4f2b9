package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.KeyValues;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.files.TableFormat;
import dev.weir.formats.objects.ObjectPath;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares the key=value folders under a destination by their values. Engines spell one value in
 * several ways: {@code C++} and {@code C%2B%2B}, {@code 01} and {@code 1}.
 */
final class KeyFolders {
  private final Path target;
  private final StructType keys;
  private final Map<String, DataType> recorded;
  private final Map<Path, Map<Optional<Object>, String>> spellings = new HashMap<>();
  private final Map<Path, Map<String, Path>> listings = new HashMap<>();
  private final Set<Path> checked = new HashSet<>();

  /** The levels at which some folder's value is no number, so that readers see all as text. */
  private final Set<Integer> worded = new HashSet<>();

  /** Takes the columns that name the folders, and the types that the table records. */
  KeyFolders(Path target, StructType keys, Map<String, DataType> recorded) {
    this.target = target;
    this.keys = keys;
    this.recorded = recorded;
  }

  /** Learns from some of the table's folders whether {@code 01} and {@code 1} differ. */
  void notice(Collection<Path> folders) {
    for (Path folder : folders) {
      int level = folder.getNameCount() - target.getNameCount() - 1;
      String name = folder.getFileName().toString();
      if (level >= 0
          && level < keys.size()
          && keys.field(level).dataType().kind().isNumeric()
          && PartitionNames.isPartition(name)
          && PartitionNames.key(name).equals(keys.field(level).name())) {
        String text = PartitionNames.value(name);
        // DuckDB has written a null as NULL, and Hive's readers take an empty value for one.
        if (text != null
            && !text.isEmpty()
            && !text.equals("NULL")
            && KeyValues.parse(DataTypes.DoubleType, text).isEmpty()) {
          worded.add(level);
        }
      }
    }
  }

  /** Returns what is equal for two folders under the destination just if their values are. */
  List<Optional<Object>> values(Path folder) {
    List<Optional<Object>> values = new ArrayList<>();
    for (int at = target.getNameCount(); at < folder.getNameCount(); at++) {
      values.add(value(values.size(), folder.getName(at).toString()));
    }
    return values;
  }

  private Optional<Object> value(int level, String name) {
    if (level >= keys.size()
        || !PartitionNames.isPartition(name)
        || !PartitionNames.key(name).equals(keys.field(level).name())) {
      return Optional.of(List.of(name));
    }
    StructField key = keys.field(level);
    boolean text = worded.contains(level) || DataTypes.StringType.equals(recorded.get(key.name()));
    return KeyValues.identity(text ? DataTypes.StringType : key.dataType(), name);
  }

  /**
   * Returns where a staged file goes.
   *
   * @param joins whether a value that has a folder keeps it, however that is spelled
   */
  Path place(Path relative, boolean joins) throws IOException {
    Path place = target;
    for (int level = 0; level < relative.getNameCount() - 1; level++) {
      String name = relative.getName(level).toString();
      if (joins && !holds(place, name)) {
        Map<Optional<Object>, String> existing = spellings(place, level);
        name = existing.getOrDefault(value(level, name), name);
      }
      if (holds(place, name) && checked.add(place.resolve(name))) {
        requireOwnFolder(place.resolve(name));
      }
      place = place.resolve(name);
    }
    return place.resolve(relative.getFileName().toString());
  }

  /** In a bucket, one listing answers for all the names of a folder. */
  private boolean holds(Path parent, String name) throws IOException {
    return parent instanceof ObjectPath
        ? children(parent).containsKey(name)
        : Trees.exists(parent.resolve(name));
  }

  private Map<String, Path> children(Path parent) throws IOException {
    Map<String, Path> found = listings.get(parent);
    if (found == null) {
      boolean missing =
          parent instanceof ObjectPath
              && !parent.equals(target)
              && !holds(requireNonNull(parent.getParent()), parent.getFileName().toString());
      found = new LinkedHashMap<>();
      for (Path child : missing ? List.<Path>of() : Trees.childrenIfAny(parent)) {
        found.put(child.getFileName().toString(), child);
      }
      listings.put(parent, found);
    }
    return found;
  }

  private Map<Optional<Object>, String> spellings(Path parent, int level) throws IOException {
    Map<Optional<Object>, String> found = spellings.get(parent);
    if (found == null) {
      found = new HashMap<>();
      Set<String> names = children(parent).keySet();
      notice(names.stream().map(parent::resolve).toList());
      for (String name : names) {
        // Spark refuses a table with a folder that has no value.
        if (!name.endsWith("=")) {
          found.putIfAbsent(value(level, name), name);
        }
      }
      spellings.put(parent, found);
    }
    return found;
  }

  /** A link leads to another table, and a name in another case belongs to another value. */
  private void requireOwnFolder(Path folder) throws IOException {
    if (folder instanceof ObjectPath) {
      if (!Trees.isFolder(
          requireNonNull(
              children(requireNonNull(folder.getParent())).get(folder.getFileName().toString())))) {
        throw new FileAlreadyExistsException(folder.toString());
      }
      for (Path child : children(folder).values()) {
        TableFormat.refuseLog(child);
      }
      return;
    }
    if (!Trees.isFolder(folder) || !folder.toRealPath().toString().equals(folder.toString())) {
      throw new FileAlreadyExistsException(folder.toString());
    }
    TableFormat.refuseAt(folder);
  }

  /**
   * Returns the types for the table to record once it has the new folders.
   *
   * @param alone whether it then has no others, so that the types of this write are the table's
   */
  Map<String, DataType> typesAfter(boolean alone) {
    Map<String, DataType> types = new HashMap<>(alone ? Map.of() : recorded);
    for (StructField key : keys.fields()) {
      boolean typed = key.dataType().kind() != DataType.Kind.VOID;
      if (typed && alone) {
        types.put(key.name(), key.dataType());
      } else if (typed) {
        types.computeIfPresent(key.name(), (_, old) -> KeyValues.common(old, key.dataType()));
      }
    }
    return types;
  }
}
