// `sluice-supervisor --read`, which the daemon starts as a job's owner so that it never opens the owner's path itself.
// Each request on standard input is a 32-bit length and then: a path, a 64-bit offset and a 32-bit count. The answer is
// 8 bits of outcome, the file's size and its time in milliseconds with 64 each, and the bytes or why there are none.
#pragma once

// Until standard input ends.
int serve_reads(void);
