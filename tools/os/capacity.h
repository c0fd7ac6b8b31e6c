// How much of the machine this process may really use. A container sees all of its host's
// processors and memory, but gets only a share of them.
#pragma once

// The number of tests to run at a time; at least 1.
unsigned default_jobs(void);

// The most that Linux's control groups allow. `membership` is a file like /proc/self/cgroup, and
// `root` a folder like /sys/fs/cgroup. Gives UINT_MAX where they set no limit.
unsigned jobs_within_groups(const char *membership, const char *root);
