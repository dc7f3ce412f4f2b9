/**
 * What a query did, as immutable records. Times are in nanoseconds, and moments count from when the
 * query was admitted. The names of the records' components are those of the JSON form.
 */
package dev.weir.profile;
