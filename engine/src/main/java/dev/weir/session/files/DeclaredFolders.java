package dev.weir.session.files;

import dev.weir.expressions.Expression;
import dev.weir.formats.files.Listing;
import dev.weir.tables.ReadFromFiles;
import dev.weir.tables.Table;
import dev.weir.tables.UnlistedTable;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A partitioned table of the catalog in a bucket, where listing it all and reading every footer
 * could take minutes. Once it has been listed whole, it keeps those files as any other table does.
 * Thread-safe.
 */
public final class DeclaredFolders implements UnlistedTable, ReadFromFiles {
  private final String name;
  private final Path root;
  private final StructType declared;
  private final Function<List<Expression>, Listing.Partitions> chooser;
  private final Function<Listing.Partitions, Table> opener;
  private volatile @Nullable Table whole;
  private volatile boolean listedInPart;

  /** Takes what tells the partitions that some conditions leave, and what opens those. */
  public DeclaredFolders(
      String name,
      Path root,
      StructType declared,
      Function<List<Expression>, Listing.Partitions> chooser,
      Function<Listing.Partitions, Table> opener) {
    this.name = name;
    this.root = root.normalize();
    this.declared =
        new StructType(declared.fields().stream().map(StructField::asNullable).toList());
    this.chooser = chooser;
    this.opener = opener;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public StructType schema() {
    return declared;
  }

  @Override
  public Table listed(List<Expression> filters) {
    Listing.Partitions partitions = chooser.apply(filters);
    boolean inPart = whole == null && partitions.levels() > 0;
    if (inPart) {
      listedInPart = true;
    }
    return GivenSchema.arrange(inPart ? opener.apply(partitions) : whole(), declared);
  }

  private synchronized Table whole() {
    Table found = whole;
    if (found == null) {
      found = opener.apply(Listing.Partitions.ALL);
      whole = found;
    }
    return found;
  }

  @Override
  public Table seenBy(Path written, boolean cached) {
    Path other = written.normalize();
    boolean overlaps =
        other.getFileSystem().equals(root.getFileSystem())
            && (other.startsWith(root) || root.startsWith(other));
    return overlaps && !(cached && listedInPart)
        ? whole()
        : EmptyFolders.of(List.of(root), declared);
  }

  @Override
  public Table withMetadata() {
    return new UnlistedTable() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public StructType schema() {
        return declared.add("_metadata", METADATA);
      }

      @Override
      public Table listed(List<Expression> filters) {
        Table found = DeclaredFolders.this.listed(filters);
        return found instanceof ReadFromFiles files ? files.withMetadata() : found;
      }

      @Override
      public Table seenBy(Path written, boolean cached) {
        return DeclaredFolders.this.seenBy(written, cached);
      }
    };
  }
}
