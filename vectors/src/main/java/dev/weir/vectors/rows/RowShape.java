package dev.weir.vectors.rows;

/**
 * What a kernel needs to know to copy a row with its strings.
 *
 * @param keyViews how many views the row starts with
 * @param keyBytes where the other views start, or 0 if there are none
 */
public record RowShape(int width, int keyViews, int keyBytes, int otherViews) {}
