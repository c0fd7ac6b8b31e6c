// What the writer and the reader of .itb files agree on. Numbers are little-endian.
#pragma once

// As in PNG, the odd bytes show when a file was handled as text on its way.
#define ITB_MAGIC "\x89ITB\r\n\x1a\n"

enum { ITB_MAGIC_SIZE = sizeof ITB_MAGIC - 1 };

// The flags of an instruction. A block's name and a site follow the one that starts them.
enum { ITB_STARTS_STEP = 1 << 0, ITB_STARTS_SITE = 1 << 1, ITB_STARTS_BLOCK = 1 << 2 };
