/** The tests and sums that read columns in place, as a table stores them. */
package dev.weir.vectors.packed;
