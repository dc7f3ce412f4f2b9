/** The one hash table, which aggregations and joins both use. */
package dev.weir.operators.table;
