// SHA-256, from libmd, and its HMAC (RFC 2104). Each gives 32 bytes.
#pragma once

#include "base/text.h"

Text sha256(Arena *arena, Text message);
Text hmac_sha256(Arena *arena, Text key, Text message);
const char *digest_in_hex(Arena *arena, Text digest);
