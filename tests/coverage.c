// gcov writes its counts at exit(), but the forked workers of `ite test` leave through _exit().
// `make coverage` has the linker send those calls here.

// NOLINTBEGIN(bugprone-reserved-identifier): gcov and the linker choose these names
void __gcov_dump(void);
_Noreturn void __real__exit(int status);
_Noreturn void __wrap__exit(int status);

_Noreturn void __wrap__exit(int status)
{
    __gcov_dump();
    __real__exit(status);
}
// NOLINTEND(bugprone-reserved-identifier)
