// open_memstream() would do, but glibc's drops text without a sign when memory runs out.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): asks the C library for fopencookie()

#include <sys/types.h>

#include "base/file.h"

#ifdef __APPLE__
typedef int Length, Written;
#define OPEN_STREAM(buffer) fwopen(buffer, append)
#else
typedef size_t Length;
typedef ssize_t Written;
#define OPEN_STREAM(buffer) fopencookie(buffer, "w", (cookie_io_functions_t){.write = append})
#endif

static Written append(void *buffer, const char *bytes, Length length)
{
    buffer_add(buffer, (Text){bytes, (size_t)length});
    return (Written)length;
}

FILE *capture_open(Capture *capture)
{
    *capture = (Capture){0};
    capture->stream = OPEN_STREAM(&capture->written);
    if (!capture->stream)
        out_of_memory();
    return capture->stream;
}

Text capture_close(Capture *capture, Arena *arena)
{
    fclose(capture->stream);
    return buffer_finish(&capture->written, arena);
}
