#include "tools/grader/grading/variants/digest.h"

#include <sha2.h>
#include <string.h>

enum { BLOCK_BYTES = SHA256_BLOCK_LENGTH };

Text sha256(Arena *arena, Text message)
{
    uint8_t *digest = ARENA_ARRAY(arena, uint8_t, SHA256_DIGEST_LENGTH);
    SHA2_CTX context;
    SHA256Init(&context);
    SHA256Update(&context, (const uint8_t *)message.bytes, message.length);
    SHA256Final(digest, &context);
    return (Text){(const char *)digest, SHA256_DIGEST_LENGTH};
}

static Text sha256_after_key(Arena *arena, Text key, char mask, Text message)
{
    char *joined = arena_allocate(arena, BLOCK_BYTES + message.length, 1);
    for (size_t i = 0; i < BLOCK_BYTES; i++)
        joined[i] = (char)((i < key.length ? key.bytes[i] : 0) ^ mask);
    memcpy(joined + BLOCK_BYTES, message.bytes, message.length);
    return sha256(arena, (Text){joined, BLOCK_BYTES + message.length});
}

Text hmac_sha256(Arena *arena, Text key, Text message)
{
    if (key.length > BLOCK_BYTES)
        key = sha256(arena, key);
    return sha256_after_key(arena, key, 0x5C, sha256_after_key(arena, key, 0x36, message));
}

const char *digest_in_hex(Arena *arena, Text digest)
{
    Buffer hex = {0};
    for (size_t i = 0; i < digest.length; i++)
        buffer_format(&hex, "%02x", (unsigned char)digest.bytes[i]);
    return buffer_finish(&hex, arena).bytes;
}
