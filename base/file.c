#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

int stream_read(Arena *arena, FILE *stream, size_t limit, Text *contents)
{
    Buffer buffer = {0};
    char piece[BUFSIZ];
    size_t length = sizeof piece;
    while (length == sizeof piece && buffer.length <= limit) {
        length = fread(piece, 1, sizeof piece, stream);
        buffer_add(&buffer, (Text){piece, length});
    }
    int error = ferror(stream) ? errno : buffer.length > limit ? EFBIG : 0;
    if (error)
        buffer_clear(&buffer);
    *contents = buffer_finish(&buffer, arena);
    return error;
}

int file_read(Arena *arena, const char *path, size_t limit, Text *contents)
{
    *contents = text_of("");
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return errno;
    int error = stream_read(arena, stream, limit, contents);
    fclose(stream);
    return error;
}

int file_write(const char *path, Text contents)
{
    FILE *stream = fopen(path, "wb");
    if (!stream)
        return errno;
    bool written = contents.length == 0 || fwrite(contents.bytes, contents.length, 1, stream) == 1;
    int error = written ? 0 : errno;
    return fclose(stream) == 0 ? error : errno;
}

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
