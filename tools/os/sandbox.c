// The sandbox starts empty, and a list of mounts fills it. Each path is decided by the deepest
// mount above it, so a secret can be hidden inside a folder that is shown, and the other way round.
#include "tools/os/sandbox.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "tools/os/folder.h"

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): POSIX defines it so
extern char **environ;

enum { HOME_BYTES = 256 << 20, SHARED_MEMORY_BYTES = 64 << 20 };

static const char *const system_folders[] = {
    "/usr", "/bin", "/sbin",      "/lib",       "/lib32",       "/lib64",
    "/etc", "/opt", "/nix/store", "/gnu/store", "/var/lib/ghc",
};

typedef struct {
    Arena *arena;
    Sandbox *sandbox;
    const char *home;     // or NULL
    const char *sealed;   // no toolchain is taken from this folder; or NULL
    Names private_places; // no folder that holds one of these is taken for a toolchain
    Names path;           // the folders of PATH
} Planning;

// NULL where nothing is.
static const char *resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return path && realpath(path, resolved) ? arena_format(arena, "%s", resolved) : NULL;
}

static const char *parent_of(Arena *arena, const char *path)
{
    size_t length = (size_t)(path_base_name(path) - path);
    return arena_copy(arena, path, length > 1 ? length - 1 : length);
}

static bool lies_in(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (length == 1 || path[length] == '/' || path[length] == '\0');
}

static bool is_shown(const Sandbox *sandbox, const char *path)
{
    Mount deepest = {"", MOUNT_HIDDEN};
    for (uint32_t i = 0; i < sandbox->mounts.count; i++) {
        Mount mount = sandbox->mounts.items[i];
        if (lies_in(path, mount.path) && strlen(mount.path) >= strlen(deepest.path))
            deepest = mount;
    }
    return deepest.kind == MOUNT_SHOWN;
}

static void show(const Planning *planning, const char *name)
{
    const char *path = resolve(planning->arena, name);
    if (path && !is_shown(planning->sandbox, path) &&
        !(planning->sealed && lies_in(path, planning->sealed)))
        VECTOR_PUSH(planning->arena, &planning->sandbox->mounts, (Mount){path, MOUNT_SHOWN});
}

static void hide(const Planning *planning, const char *name)
{
    const char *path = resolve(planning->arena, name);
    if (path && is_shown(planning->sandbox, path))
        VECTOR_PUSH(planning->arena, &planning->sandbox->mounts, (Mount){path, MOUNT_HIDDEN});
}

static bool holds(const Planning *planning, const char *folder, const char *name)
{
    return access(path_join(planning->arena, folder, name), F_OK) == 0;
}

static bool is_private(const Planning *planning, const char *folder)
{
    for (uint32_t i = 0; i < planning->private_places.count; i++)
        if (lies_in(planning->private_places.items[i], folder))
            return true;
    return false;
}

static void keep_private(Planning *planning, const char *name)
{
    const char *path = resolve(planning->arena, name);
    if (path)
        VECTOR_PUSH(planning->arena, &planning->private_places, path);
}

static bool is_named_for_programs(const char *folder)
{
    const char *name = path_base_name(folder);
    return strcmp(name, "bin") == 0 || strcmp(name, "shims") == 0;
}

// The programs in PREFIX/bin need the rest of PREFIX, if that is an installation with libraries.
static void show_toolchain(const Planning *planning, const char *programs)
{
    Arena *arena = planning->arena;
    if (is_private(planning, programs))
        return;
    const char *prefix = parent_of(arena, programs);
    if (is_named_for_programs(programs) && !is_private(planning, prefix) &&
        (holds(planning, prefix, "lib") || holds(planning, prefix, "libexec")))
        show(planning, prefix);
    show(planning, programs);
    if (planning->home && strcmp(prefix, path_join(arena, planning->home, ".local")) == 0)
        show(planning, path_join(arena, prefix, "lib"));
    if (planning->home && holds(planning, programs, "rustup")) {
        const char *chosen = getenv("RUSTUP_HOME");
        show(planning, chosen ? chosen : path_join(arena, planning->home, ".rustup"));
    }
}

// A program on PATH is often a link into the place where it was installed.
static void show_linked_toolchains(const Planning *planning, const char *programs)
{
    glob_t entries = {0};
    glob(path_join(planning->arena, programs, "*"), GLOB_NOSORT, NULL, &entries);
    for (size_t i = 0; i < entries.gl_pathc; i++) {
        struct stat status;
        if (lstat(entries.gl_pathv[i], &status) != 0 || !S_ISLNK(status.st_mode))
            continue;
        const char *target = resolve(planning->arena, entries.gl_pathv[i]);
        if (!target || is_shown(planning->sandbox, target) || is_folder(target) ||
            access(target, X_OK) != 0)
            continue;
        const char *folder = parent_of(planning->arena, target);
        if (is_named_for_programs(folder))
            show_toolchain(planning, folder);
        show(planning, target);
    }
    globfree(&entries);
}

static void show_path(Planning *planning)
{
    const char *rest = getenv("PATH");
    for (rest = rest ? rest : "/usr/bin:/bin"; *rest; rest += *rest == ':') {
        const char *name = arena_copy(planning->arena, rest, strcspn(rest, ":"));
        rest += strlen(name);
        const char *folder = *name == '/' ? resolve(planning->arena, name) : NULL;
        bool is_new = folder != NULL;
        for (uint32_t i = 0; is_new && i < planning->path.count; i++)
            is_new = strcmp(planning->path.items[i], folder) != 0;
        if (!is_new)
            continue;
        VECTOR_PUSH(planning->arena, &planning->path, folder);
        show_toolchain(planning, folder);
        if (is_shown(planning->sandbox, folder))
            show_linked_toolchains(planning, folder);
    }
}

// A command has the user's own identity, with which root could read /etc/shadow and the like.
static void hide_closed_settings(const Planning *planning)
{
    static const char *const patterns[] = {"/etc/*", "/etc/*/*", "/etc/*/*/*"};
    for (size_t p = 0; p < COUNT_OF(patterns); p++) {
        glob_t entries = {0};
        glob(patterns[p], GLOB_NOSORT, NULL, &entries);
        for (size_t i = 0; i < entries.gl_pathc; i++) {
            struct stat status;
            if (lstat(entries.gl_pathv[i], &status) == 0 && !(status.st_mode & S_IROTH) &&
                access(entries.gl_pathv[i], R_OK) == 0)
                hide(planning, entries.gl_pathv[i]);
        }
        globfree(&entries);
    }
}

// Ite's own results are the answers to many tests, and its source holds the examples' solutions.
static void hide_ite(const Planning *planning, const char *name, Names allowed)
{
    Arena *arena = planning->arena;
    const char *program = resolve(arena, name);
    if (!program)
        return;
    const char *folder = parent_of(arena, program);
    for (uint32_t i = 0; i < allowed.count; i++) {
        const char *wanted = resolve(arena, allowed.items[i]);
        if (wanted && strcmp(wanted, folder) == 0)
            return;
    }
    hide(planning, holds(planning, folder, "generated/command_list.h") ? folder : program);
    hide(planning, path_join(arena, folder, "../share/ite"));
}

// A variable may hold a password. Only those pass that set up a toolchain or name a visible place.
static bool is_harmless(const Planning *planning, const char *name, const char *value)
{
    static const char *const patterns[] = {"LANG", "LC_*",   "TZ",        "CC",
                                           "CXX",  "*FLAGS", "*_VERSION", "*_TOOLCHAIN"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    if (*value != '/' || strcmp(name, "PATH") == 0 || strcmp(name, "HOME") == 0)
        return false;
    const char *first = arena_copy(planning->arena, value, strcspn(value, ":"));
    const char *place = resolve(planning->arena, first);
    return place && is_shown(planning->sandbox, place);
}

static Names choose_environment(const Planning *planning)
{
    Arena *arena = planning->arena;
    Buffer path = {0};
    for (uint32_t i = 0; i < planning->path.count; i++)
        buffer_format(&path, "%s%s", i ? ":" : "PATH=", planning->path.items[i]);
    Names kept = {0};
    VECTOR_PUSH(arena, &kept, buffer_finish(&path, arena).bytes);
    VECTOR_PUSH(arena, &kept,
                arena_format(arena, "HOME=%s", planning->home ? planning->home : "/tmp"));
    for (char **variable = environ; *variable; variable++) {
        const char *name = arena_copy(arena, *variable, strcspn(*variable, "="));
        const char *value = strchr(*variable, '=');
        if (value && is_harmless(planning, name, value + 1))
            VECTOR_PUSH(arena, &kept, *variable);
    }
    VECTOR_PUSH(arena, &kept, NULL);
    return kept;
}

static void add_words(Arena *arena, Names *arguments, const char *const *words)
{
    for (; *words; words++)
        VECTOR_PUSH(arena, arguments, *words);
}

#define ADD(arena, arguments, ...)                                                                 \
    add_words(arena, arguments, (const char *const[]){__VA_ARGS__, NULL})

static void add_scratch(Arena *arena, Names *arguments, const char *path, int bytes)
{
    ADD(arena, arguments, "--size", arena_format(arena, "%d", bytes), "--tmpfs", path);
}

// Folders come before what lies in them, and what is hidden covers what is shown in its place.
static int compare_mounts(const void *a, const void *b)
{
    const Mount *first = a, *second = b;
    int order = strcmp(first->path, second->path);
    return order ? order : (int)first->kind - (int)second->kind;
}

static Names spell_out(Arena *arena, Sandbox *sandbox)
{
    Names arguments = {0};
    // In a user namespace of its own, a command could mount more memory for itself.
    ADD(arena, &arguments, "bwrap", "--unshare-all", "--unshare-user", "--disable-userns",
        "--cap-drop", "ALL", "--die-with-parent", "--new-session");
    for (size_t i = 0; i < COUNT_OF(system_folders); i++) {
        const char *target = resolve(arena, system_folders[i]);
        if (target && strcmp(target, system_folders[i]) != 0)
            ADD(arena, &arguments, "--symlink", target, system_folders[i]);
    }
    qsort(sandbox->mounts.items, sandbox->mounts.count, sizeof(Mount), compare_mounts);
    Names read_only = {0};
    for (uint32_t i = 0; i < sandbox->mounts.count; i++) {
        Mount mount = sandbox->mounts.items[i];
        if (mount.kind == MOUNT_SCRATCH) {
            bool is_home = strcmp(mount.path, "/tmp") != 0;
            add_scratch(arena, &arguments, mount.path, is_home ? HOME_BYTES : SANDBOX_BYTES);
        } else if (mount.kind == MOUNT_HIDDEN && is_folder(mount.path)) {
            ADD(arena, &arguments, "--tmpfs", mount.path);
            ADD(arena, &read_only, "--remount-ro", mount.path);
        } else {
            const char *source = mount.kind == MOUNT_SHOWN ? mount.path : "/dev/null";
            ADD(arena, &arguments, "--ro-bind", source, mount.path);
        }
    }
    ADD(arena, &arguments, "--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev");
    add_scratch(arena, &arguments, "/dev/shm", SHARED_MEMORY_BYTES);
    ADD(arena, &arguments, "--remount-ro", "/dev", "--dir", SANDBOX_FOLDER, "--chdir",
        SANDBOX_FOLDER);
    for (uint32_t i = 0; i < read_only.count; i++)
        VECTOR_PUSH(arena, &arguments, read_only.items[i]);
    return arguments;
}

// The home folder is an empty one in the same place, since toolchains find their parts from it.
static void add_scratch_folders(Planning *planning)
{
    Arena *arena = planning->arena;
    VECTOR_PUSH(arena, &planning->sandbox->mounts, (Mount){"/tmp", MOUNT_SCRATCH});
    const char *home = resolve(arena, getenv("HOME"));
    if (!home || lies_in("/tmp", home) || !is_folder(home))
        return;
    planning->home = home;
    VECTOR_PUSH(arena, &planning->sandbox->mounts, (Mount){home, MOUNT_SCRATCH});
    VECTOR_PUSH(arena, &planning->private_places, home);
    keep_private(planning, path_join(arena, home, ".local"));
}

const Sandbox *sandbox_plan(Arena *arena, const char *sealed, Names secrets, Names allowed)
{
    Sandbox *sandbox = ARENA_NEW(arena, Sandbox);
    Planning planning = {.arena = arena, .sandbox = sandbox};
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        show(&planning, system_folders[i]);
    add_scratch_folders(&planning);
    keep_private(&planning, "/tmp");
    keep_private(&planning, ".");
    for (uint32_t i = 0; i < secrets.count; i++)
        keep_private(&planning, secrets.items[i]);
    planning.sealed = resolve(arena, sealed);
    show_path(&planning);
    // What is allowed may lie in a secret, and hold others.
    for (uint32_t i = 0; i < allowed.count; i++) {
        const char *folder = resolve(arena, allowed.items[i]);
        if (folder)
            VECTOR_PUSH(arena, &sandbox->mounts, (Mount){folder, MOUNT_SHOWN});
    }
    for (uint32_t i = 0; i < secrets.count; i++)
        hide(&planning, secrets.items[i]);
    hide(&planning, getenv("TMPDIR")); // it holds the other submissions' copies
    hide_closed_settings(&planning);
    hide_ite(&planning, "/proc/self/exe", allowed);
    for (uint32_t i = 0; i < planning.path.count; i++)
        hide_ite(&planning, path_join(arena, planning.path.items[i], "ite"), allowed);
    sandbox->environment = choose_environment(&planning);
    sandbox->arguments = spell_out(arena, sandbox);
    return sandbox;
}

bool sandbox_hides(Arena *arena, const Sandbox *sandbox, const char *path)
{
    const char *place = resolve(arena, path);
    return place && !is_shown(sandbox, place) && !lies_in("/tmp", place) &&
           !lies_in(path, "/dev") && !lies_in(path, "/proc");
}

const char *const *sandbox_command(Arena *arena, const Sandbox *sandbox, const char *given,
                                   const char *script)
{
    Names arguments = {0};
    for (uint32_t i = 0; i < sandbox->arguments.count; i++)
        VECTOR_PUSH(arena, &arguments, sandbox->arguments.items[i]);
    if (given)
        ADD(arena, &arguments, "--ro-bind", given, SANDBOX_GIVEN);
    ADD(arena, &arguments, "--remount-ro", "/", "/bin/sh", "-c", script);
    VECTOR_PUSH(arena, &arguments, NULL);
    return arguments.items;
}
