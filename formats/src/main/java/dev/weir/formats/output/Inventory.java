package dev.weir.formats.output;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.Journal;
import dev.weir.formats.files.KeyValues;
import dev.weir.formats.files.PartitionNames;
import dev.weir.formats.files.TableFormat;
import dev.weir.formats.files.TableLock;
import dev.weir.formats.objects.ObjectVolume;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What lies under a folder that is to be overwritten, apart from Weir's own records.
 *
 * @param files the data files, and the markers that engines leave beside them
 * @param strangers all else but key=value folders
 */
record Inventory(Journal journal, Set<InputFile> files, List<Path> folders, List<Path> strangers) {
  /** Looks at a folder between two commits, and takes the lock only if one gets in the way. */
  static Inventory between(Path folder, Staging staging) throws IOException {
    Path root = Journal.rootOf(folder);
    Journal journal = Journal.read(root);
    Inventory inventory = of(folder, journal, _ -> true);
    if (!journal.hasLeftovers() && Journal.read(root).id().equals(journal.id())) {
      return inventory;
    }
    try (Commit commit = Commit.begin(root, staging)) {
      return of(folder, commit.journal(), _ -> true);
    }
  }

  /**
   * Looks at a folder under every spelling of its name, and into those of its key=value folders
   * that are wanted.
   */
  static Inventory of(Path folder, Journal journal, Predicate<Path> wanted) throws IOException {
    Inventory inventory =
        new Inventory(journal, new HashSet<>(), new ArrayList<>(), new ArrayList<>());
    for (Path spelling : spellings(folder, journal)) {
      for (Path at = spelling; !folder.startsWith(at); at = requireNonNull(at.getParent())) {
        inventory.folders.add(at);
      }
      inventory.add(spelling, wanted);
    }
    return inventory;
  }

  /** Returns the folders of a table that a reader takes for the same partition as this one. */
  private static List<Path> spellings(Path folder, Journal journal) throws IOException {
    if (!PartitionNames.isPartition(folder)) {
      return List.of(folder);
    }
    String own = folder.getFileName().toString();
    String key = PartitionNames.key(own);
    DataType type = journal.keyTypes().getOrDefault(key, DataTypes.StringType);
    Optional<Object> value = KeyValues.identity(type, own);
    List<Path> found = new ArrayList<>();
    for (Path parent : spellings(requireNonNull(folder.getParent()), journal)) {
      for (String name : Trees.namesIfAny(parent)) {
        if (PartitionNames.isPartition(name)
            && PartitionNames.key(name).equals(key)
            && KeyValues.identity(type, name).equals(value)
            && Trees.isFolder(parent.resolve(name))) {
          found.add(parent.resolve(name));
        }
      }
    }
    return found;
  }

  private void add(Path folder, Predicate<Path> wanted) throws IOException {
    for (Path path : Trees.childrenIfAny(folder)) {
      String name = path.getFileName().toString();
      TableFormat.refuseLog(path);
      try {
        BasicFileAttributes attributes = Trees.attributes(path);
        if (attributes.isDirectory() && Staging.isStaging(path)) {
          Staging.sweep(path);
        } else if (attributes.isDirectory() && PartitionNames.isPartition(name)) {
          if (wanted.test(path)) {
            folders.add(path);
            add(path, wanted);
          }
        } else if (attributes.isRegularFile()
            && (DataFiles.hasDataName(path) || DataFiles.isMarker(path))) {
          files.add(InputFile.at(path, attributes));
        } else if (!name.equals(Journal.FILE_NAME)
            && !name.equals(TableLock.FILE_NAME)
            && !name.startsWith(ObjectVolume.PROBE)) {
          strangers.add(path);
        }
      } catch (NoSuchFileException _) {
        // It has just been deleted.
      }
    }
  }

  /** Returns a data file under a folder, having looked at little else. */
  static Optional<Path> anyDataFile(Path folder) throws IOException {
    return anyDataFile(folder, _ -> true);
  }

  /**
   * Returns a data file in the partitions beside one, or one that an engine wrote beside it. Other
   * things there, as in a home folder, are no part of its table.
   */
  static Optional<Path> anyDataFileBeside(Path partition) throws IOException {
    return anyDataFile(
        requireNonNull(partition.getParent()),
        path ->
            !path.equals(partition)
                && (Trees.isFolder(path)
                    ? PartitionNames.isPartition(path) && Files.isReadable(path)
                    : path.getFileName().toString().startsWith("part-")));
  }

  private static Optional<Path> anyDataFile(Path folder, DirectoryStream.Filter<Path> wanted)
      throws IOException {
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder, wanted)) {
      for (Path child : children) {
        TableFormat.refuseLog(child);
        if (InputFile.isHidden(child.getFileName().toString())) {
          continue;
        }
        if (DataFiles.isData(child)) {
          return Optional.of(child);
        } else if (Trees.isFolder(child)) {
          TableFormat.refuseAt(child);
          Optional<Path> found = anyDataFile(child);
          if (found.isPresent()) {
            return found;
          }
        }
      }
    } catch (NoSuchFileException _) {
      // A folder that is missing holds none.
    } catch (DirectoryIteratorException e) {
      throw requireNonNull(e.getCause());
    }
    return Optional.empty();
  }
}
