// WASI has no users.
#pragma once

struct passwd {
    uid_t pw_uid;
    gid_t pw_gid;
};

#define getpwnam(name) NULL
