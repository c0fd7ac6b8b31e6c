// An archive is each file after its header, then a directory that repeats the headers, then a
// record that locates the directory (PKWARE's APPNOTE, section 4.3). Numbers are little-endian.
#include "grader/upload/zip.h"

#include <string.h>

enum {
    FILE_SIGNATURE = 0x04034B50,
    DIRECTORY_SIGNATURE = 0x02014B50,
    END_SIGNATURE = 0x06054B50,
    VERSION = 20,
    MADE_ON_UNIX = 3 << 8,
    NAMES_ARE_UTF8 = 1 << 11,
    FIRST_OF_JANUARY_1980 = 1 << 5 | 1,
    REGULAR_FILE = 0100000,
};

static void add_number(Buffer *buffer, uint64_t number, int size)
{
    for (int i = 0; i < size; i++)
        buffer_add(buffer, (Text){&(char){(char)(number >> 8 * i)}, 1});
}

static uint32_t checksum(Text text)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < text.length; i++) {
        crc ^= (unsigned char)text.bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

static void add_header(Buffer *buffer, const char *name, size_t size, uint32_t crc)
{
    add_number(buffer, VERSION, 2);
    add_number(buffer, NAMES_ARE_UTF8, 2);
    add_number(buffer, 0, 4); // no compression; midnight
    add_number(buffer, FIRST_OF_JANUARY_1980, 2);
    add_number(buffer, crc, 4);
    add_number(buffer, size, 4); // as stored
    add_number(buffer, size, 4);
    add_number(buffer, strlen(name), 2);
    add_number(buffer, 0, 2); // no extra field
}

void zip_add(Zip *zip, const char *name, Text contents, bool is_executable)
{
    uint32_t crc = checksum(contents);
    add_number(&zip->directory, DIRECTORY_SIGNATURE, 4);
    add_number(&zip->directory, MADE_ON_UNIX | VERSION, 2);
    add_header(&zip->directory, name, contents.length, crc);
    add_number(&zip->directory, 0, 8); // no comment; disk 0; no attributes but Unix's
    add_number(&zip->directory, REGULAR_FILE | (is_executable ? 0755 : 0644), 2);
    add_number(&zip->directory, zip->entries.length, 4);
    buffer_add_string(&zip->directory, name);

    add_number(&zip->entries, FILE_SIGNATURE, 4);
    add_header(&zip->entries, name, contents.length, crc);
    buffer_add_string(&zip->entries, name);
    buffer_add(&zip->entries, contents);
    zip->count++;
}

bool zip_finish(Zip *zip, Arena *arena, Text *archive)
{
    size_t start = zip->entries.length;
    buffer_add(&zip->entries, buffer_text(&zip->directory));
    add_number(&zip->entries, END_SIGNATURE, 4);
    add_number(&zip->entries, 0, 4);          // all on disk 0
    add_number(&zip->entries, zip->count, 2); // on this disk
    add_number(&zip->entries, zip->count, 2);
    add_number(&zip->entries, zip->directory.length, 4);
    add_number(&zip->entries, start, 4);
    add_number(&zip->entries, 0, 2); // no comment
    buffer_free(&zip->directory);
    *archive = buffer_finish(&zip->entries, arena);
    return zip->count < UINT16_MAX && archive->length < UINT32_MAX;
}
