/** Internal: the system calls that Java lacks, or makes only with allocation. For 64-bit Linux. */
@NullMarked
package sluice.messaging.libc;

import org.jspecify.annotations.NullMarked;
