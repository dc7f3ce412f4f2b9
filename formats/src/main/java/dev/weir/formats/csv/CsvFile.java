package dev.weir.formats.csv;

import dev.weir.formats.InputFile;
import java.util.List;

/**
 * One file of a table.
 *
 * @param columns for each field of a record, its column in the table, or -1 if it must be empty
 */
record CsvFile(InputFile input, Encoded encoded, Layout layout, List<Integer> columns) {}
