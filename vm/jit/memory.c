// The memory for machine code. It is writable while the compiler works and the interpreter runs,
// and executable otherwise. Its size is fixed, and once it is full nothing more is compiled.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for MAP_ANONYMOUS
#define _DEFAULT_SOURCE
#include <sys/mman.h>

#include "vm/jit/compiler.h"
#include "vm/jit/jit.h"

enum {
    CODE_BYTES = 448 * 1024,
    STUB_BYTES = 64 * 1024,
    MOST_CONTEXT_BYTES = 1024 * 1024,
    RESERVE = 16 * 1024, // more than the code of any one instruction
};

static bool protect(Jit *jit, int access)
{
    if (mprotect(jit->code.code, CODE_BYTES + STUB_BYTES, access) != 0)
        jit->is_refused = true;
    return !jit->is_refused;
}

bool code_make_writable(Jit *jit)
{
    if (jit->code.code)
        return protect(jit, PROT_READ | PROT_WRITE);
#if HAS_JIT
    void *code = mmap(NULL, CODE_BYTES + STUB_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code != MAP_FAILED) {
        jit->code.code = jit->stubs.code = code;
        jit->stubs.here = CODE_BYTES;
        jit->enter = emit_gateway(&jit->code, &jit->leave);
    }
#endif
    jit->is_refused = !jit->code.code;
    return !jit->is_refused;
}

bool code_make_executable(Jit *jit)
{
    return protect(jit, PROT_READ | PROT_EXEC);
}

bool code_is_full(const Jit *jit)
{
    return jit->code.here + RESERVE > CODE_BYTES ||
           jit->stubs.here + RESERVE / 4 > CODE_BYTES + STUB_BYTES ||
           jit->context_bytes > MOST_CONTEXT_BYTES;
}

void code_free(Jit *jit)
{
    if (jit->code.code)
        munmap(jit->code.code, CODE_BYTES + STUB_BYTES);
}
