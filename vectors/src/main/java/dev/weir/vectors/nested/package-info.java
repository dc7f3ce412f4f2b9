/** Building, walking and measuring arrays, maps and structs that are held as columns. */
package dev.weir.vectors.nested;
