package dev.weir.formats.json;

import dev.weir.formats.Leniency;
import dev.weir.formats.TimeFormats;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.nested.ValueSizes;
import dev.weir.vectors.nested.VectorBuilder;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON values of one type into a vector, for files and for {@code from_json}. For one thread.
 */
public final class JsonReader {
  private static final String WIDEN =
      " The columns were inferred from the first lines: set the option `sampleSize` to 'all', or give a schema.";
  private static final int LONGEST_SHOWN = 60;

  /** Which values fit a type. */
  public enum Fit {
    /** Those that lose nothing, since it was inferred. Any other name is an error too. */
    EXACT,
    /** Those that a cast would take. */
    CAST,
    /** Those that Spark takes. A name may come twice, and then its last value counts. */
    SPARK
  }

  /** How to read. */
  public record Rules(Fit fit, TimeFormats formats, Leniency leniency, Set<JsonSyntax> syntax)
      implements Serializable {}

  /** Where the values of a column, or of a part of one, go. */
  private static final class Target {
    final String path;
    final DataType type;
    final DataType.Kind kind;
    final int width;
    final VectorBuilder values;
    final Target[] members;
    final JsonNames names;
    final UsualFields usual;

    /** For each of those names, where its values go, or null if they are not wanted. */
    final @Nullable Target[] named;

    /** Takes the type that the text has, of which the builder's may lack some fields. */
    Target(String path, DataType whole, VectorBuilder values) {
      this.path = path;
      this.values = values;
      type = values.type();
      kind = type.kind();
      width = Storage.of(type).width();
      members = new Target[type.memberTypes().size()];
      List<String> all =
          whole instanceof StructType struct ? List.of(struct.fieldNames()) : List.of();
      names = new JsonNames(all);
      named = new Target[all.size()];
      usual = new UsualFields(names, all.size());
      Map<String, Integer> places = new HashMap<>();
      IntStream.range(0, all.size()).forEach(place -> places.put(all.get(place), place));
      List<DataType> types = whole.memberTypes();
      for (int at = 0; at < members.length; at++) {
        String name = type instanceof StructType struct ? struct.field(at).name() : null;
        Integer place = name == null ? Integer.valueOf(at) : places.get(name);
        members[at] =
            new Target(
                name == null ? path : path.isEmpty() ? name : path + "." + name,
                place == null ? values.member(at).type() : types.get(place),
                values.member(at));
        if (name != null && place != null && types.get(place).kind() == members[at].kind) {
          named[place] = members[at];
          usual.offer(place, values.member(at));
        }
      }
    }
  }

  public final JsonCursor in;
  private final Rules rules;
  private final Workspace workspace;
  private final JsonValues flat;
  private final Target root;
  private final @Nullable VectorBuilder corrupt;

  /** Whether a field of the record in hand did not fit, and is null. */
  private boolean partial;

  /**
   * Makes a reader.
   *
   * @param whole the type that the text has
   * @param wanted the same, but for any fields of structs that need not be read
   */
  public JsonReader(DataType whole, DataType wanted, Rules rules, Workspace workspace) {
    this.rules = rules;
    this.workspace = workspace;
    in = new JsonCursor(rules.syntax, workspace);
    flat = new JsonValues(in, rules.fit, rules.formats, workspace);
    root = new Target("", whole, new VectorBuilder(wanted, workspace));
    int place = wanted instanceof StructType struct ? rules.leniency.placeIn(struct) : -1;
    corrupt = place < 0 ? null : root.values.member(place);
  }

  public VectorBuilder values() {
    return root.values;
  }

  /**
   * Adds the value that the cursor is at, or returns false if only some of it fits. It may have
   * added part of a value when it throws.
   */
  public boolean read() {
    partial = false;
    if (!read(root)) {
      throw new BadJson("it is not " + root.type + ".");
    }
    return !partial;
  }

  /**
   * Is like {@link #read}, but as in Spark one object is also an array of structs, and a null is
   * malformed.
   */
  public boolean readAny() {
    int first = in.peek();
    if (first == 'n') {
      throw new BadJson("it is not " + root.type + ".");
    }
    if (first != '{' || !(root.type instanceof ArrayType(StructType _))) {
      return read();
    }
    partial = false;
    readFields(root.members[0]);
    root.values.endList();
    return !partial;
  }

  /** Keeps only the first rows, and adds one in which nothing could be read. */
  public void addUnread(int rows) {
    root.values.truncate(rows);
    if (root.kind == DataType.Kind.STRUCT) {
      endStruct(root);
    } else {
      root.values.addNull();
    }
  }

  /** Gives the last row the text of its record, if the type has a place for it. */
  public void setCorrupt(long text, long length) {
    if (corrupt != null) {
      workspace.checkValueSize(length);
      corrupt.truncate(root.values.size() - 1);
      Views.point(corrupt.add(1), text, (int) length);
    }
  }

  /** Returns false, with the cursor anywhere in the value, if that does not fit. */
  private boolean read(Target target) {
    int first = in.peek();
    long start = in.at;
    boolean fits;
    if (first == 'n') {
      in.word();
      target.values.addNull();
      return true;
    } else if (first == '"' && Raw.getByte(start + 1) == '"' && takesEmptyForNull(target)) {
      in.at += 2;
      target.values.addNull();
      return true;
    } else if (target.kind == DataType.Kind.STRUCT) {
      fits = first == '{' && readFields(target);
    } else if (target.members.length > 0) {
      fits =
          first == (target.kind == DataType.Kind.MAP ? '{' : '[')
              && readList(target, (char) (first + 2));
    } else {
      fits =
          flat.store(
              first,
              target.type,
              target.kind,
              target.width,
              target.values.add(1),
              target.values.heap());
    }
    if (!fits && rules.leniency.fails()) {
      throw misfit(target, start);
    }
    return fits;
  }

  private boolean takesEmptyForNull(Target target) {
    return target.kind != DataType.Kind.STRING
        && target.kind != DataType.Kind.BINARY
        && rules.fit != Fit.SPARK;
  }

  private BadJson misfit(Target target, long start) {
    in.at = start;
    boolean quoted = in.isString(in.peek());
    in.skip();
    if (!quoted) {
      in.text = start;
      in.length = (int) (in.at - start);
    }
    String text = in.shown();
    String advice =
        rules.fit == Fit.EXACT
            ? WIDEN
            : TimeFormats.applyTo(target.type)
                ? " Change the schema, or set the option `dateFormat` or `timestampFormat`."
                : "";
    return new BadJson(
        "%s has '%s', which does not fit the type %s.%s"
            .formatted(
                target.path.isEmpty() ? "it" : "`" + target.path + "`",
                text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text,
                target.type,
                advice));
  }

  private boolean readFields(Target struct) {
    int row = struct.values.size();
    int previous = JsonNames.NONE;
    for (boolean more = in.enter('}'); more; more = in.more('}')) {
      int found = struct.usual.read(in, previous, row);
      if (found != JsonNames.NONE) {
        previous = found;
        continue;
      }
      found = struct.names.read(in, previous);
      if (found == JsonNames.NONE) {
        skipUnknown(struct);
        continue;
      }
      previous = found;
      Target field = struct.named[found];
      if (field == null) {
        in.skip();
        continue;
      }
      if (field.values.size() > row) {
        repeated(field, row);
      }
      long start = in.at;
      int depth = in.depth;
      long nameBytes = in.nameBytes;
      if (!read(field)) {
        field.values.truncate(row);
        in.at = start;
        in.depth = depth;
        in.nameBytes = nameBytes;
        in.skip();
        partial = true;
      }
    }
    endStruct(struct);
    return true;
  }

  private static void endStruct(Target struct) {
    int row = struct.values.size();
    for (Target field : struct.members) {
      if (field.values.size() == row) {
        field.values.addNull();
      }
    }
    struct.values.add(1);
  }

  /** Refuses a name that inference did not see. One that a given schema lacks is passed over. */
  private void skipUnknown(Target struct) {
    if (rules.fit == Fit.EXACT && in.peek() != 'n') {
      refuse(
          "`"
              + (struct.path.isEmpty() ? "" : struct.path + ".")
              + in.shown()
              + "` is not one of the table's columns or fields."
              + WIDEN);
    }
    in.skip();
  }

  private void repeated(Target field, int row) {
    if (rules.fit != Fit.SPARK) {
      refuse("`" + field.path + "` has two values.");
    }
    field.values.truncate(row);
  }

  private void refuse(String problem) {
    if (rules.leniency.fails()) {
      throw new BadJson(problem);
    }
    partial = true;
  }

  private boolean readList(Target list, char close) {
    Target value = list.members[list.members.length - 1];
    int first = value.values.size();
    for (boolean more = in.enter(close); more; more = in.more(close)) {
      if ((close == '}' && !readKey(list.members[0])) || !read(value)) {
        return false;
      }
      if ((value.values.size() & 0xFFF) == 0) {
        workspace.cancellation().check();
        workspace.checkValueSize(ValueSizes.leastEach(value.type) * (value.values.size() - first));
      }
    }
    list.values.endList();
    return true;
  }

  private boolean readKey(Target key) {
    in.name();
    return flat.storeName(key.type, key.values.add(1), key.values.heap());
  }
}
