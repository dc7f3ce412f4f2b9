/** Support for the tests of every module. Nothing here ships. */
package dev.weir.testing;
