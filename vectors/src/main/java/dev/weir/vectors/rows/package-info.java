/**
 * The one row codec. Operators that hold data keep it as fixed-width rows with the key in front, so
 * that a row is hashed, compared and moved as a few words.
 */
package dev.weir.vectors.rows;
