// How a command ends. Scripts rely on these numbers.
#pragma once

typedef enum {
    STATUS_FINE = 0,
    STATUS_FAILED = 1,  // the program, a test or a comparison failed
    STATUS_USAGE = 2,   // wrong usage, an unreadable file or a missing tool
    STATUS_REFUSED = 3, // a compile error, an invalid CFG or invalid bytecode
    STATUS_LIMIT = 4,   // a run hit a limit
} Status;
