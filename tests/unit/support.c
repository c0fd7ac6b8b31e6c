#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"

void out_of_memory(void)
{
    fputs("the test ran out of memory\n", stderr);
    abort();
}
