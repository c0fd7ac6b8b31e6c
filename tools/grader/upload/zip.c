#include "tools/grader/upload/zip.h"

#include <errno.h>
#include <minizip/zip.h>
#include <stdint.h>
#include <unistd.h>

#include "base/file.h"
#include "tools/os/folder.h"

// An entry keeps its mode only if it is marked as made on Unix (PKWARE's APPNOTE, section 4.4).
enum { MADE_ON_UNIX = 3 << 8, NAMES_ARE_UTF8 = 1 << 11, REGULAR_FILE = 0100000 };

static bool add_entry(zipFile zip, ZipEntry entry)
{
    uLong mode = REGULAR_FILE | (entry.is_executable ? 0755 : 0644);
    zip_fileinfo about = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}, .external_fa = mode << 16};
    return zipOpenNewFileInZip4(zip, entry.name, &about, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                Z_DEFAULT_COMPRESSION, 0, -MAX_WBITS, DEF_MEM_LEVEL,
                                Z_DEFAULT_STRATEGY, NULL, 0, MADE_ON_UNIX,
                                NAMES_ARE_UTF8) == ZIP_OK &&
           zipWriteInFileInZip(zip, entry.contents.bytes, (unsigned)entry.contents.length) ==
               ZIP_OK &&
           zipCloseFileInZip(zip) == ZIP_OK;
}

int zip_write(Arena *arena, const char *path, ZipEntries entries)
{
    const char *draft = arena_format(arena, "%s.%ld.zip", path, (long)getpid());
    errno = EIO; // for a failure of minizip's own
    zipFile zip = zipOpen(draft, APPEND_STATUS_CREATE);
    if (!zip)
        return errno;
    bool is_whole = true;
    for (uint32_t i = 0; is_whole && i < entries.count; i++)
        is_whole = add_entry(zip, entries.items[i]);
    is_whole &= zipClose(zip, NULL) == ZIP_OK;
    Text archive = text_of("");
    int error = is_whole ? file_read(arena, draft, UINT32_MAX, &archive) : errno;
    unlink(draft);
    return error ? error : file_replace(arena, path, archive);
}
