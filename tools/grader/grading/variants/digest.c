// The WebAssembly build must give the same variants, and Debian builds no library of ciphers for
// it.
#include "tools/grader/grading/variants/digest.h"

#include <string.h>

enum { BLOCK_BYTES = 64, ROUNDS = 64 };

static const uint32_t initial_state[8] = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A,
                                          0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};

static const uint32_t round_constants[ROUNDS] = {
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
    0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
    0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
    0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
    0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
    0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2};

static uint32_t rotate(uint32_t word, unsigned by)
{
    return word >> by | word << (32 - by);
}

static void compress(uint32_t state[8], const unsigned char *block)
{
    uint32_t w[ROUNDS] = {0}, v[8];
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        w[i / 4] = w[i / 4] << 8 | block[i];
    for (unsigned t = 16; t < ROUNDS; t++)
        w[t] = w[t - 16] + (rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ w[t - 15] >> 3) +
               w[t - 7] + (rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ w[t - 2] >> 10);
    memcpy(v, state, sizeof v);
    for (unsigned t = 0; t < ROUNDS; t++) {
        uint32_t first = v[7] + (rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + round_constants[t] + w[t];
        uint32_t second = (rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22)) +
                          ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        memmove(v + 1, v, sizeof v - sizeof v[0]);
        v[4] += first;
        v[0] = first + second;
    }
    for (unsigned i = 0; i < 8; i++)
        state[i] += v[i];
}

Text sha256(Arena *arena, Text message)
{
    size_t size = ((message.length + 8) / BLOCK_BYTES + 1) * BLOCK_BYTES;
    unsigned char *padded = arena_allocate(arena, size, 1);
    memcpy(padded, message.bytes, message.length);
    padded[message.length] = 0x80;
    for (unsigned i = 0; i < 8; i++)
        padded[size - 1 - i] = (unsigned char)((uint64_t)message.length * 8 >> 8 * i);
    uint32_t state[8];
    memcpy(state, initial_state, sizeof state);
    for (size_t at = 0; at < size; at += BLOCK_BYTES)
        compress(state, padded + at);
    char *digest = arena_allocate(arena, sizeof state, 1);
    for (unsigned i = 0; i < sizeof state; i++)
        digest[i] = (char)(state[i / 4] >> (24 - i % 4 * 8));
    return (Text){digest, sizeof state};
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
