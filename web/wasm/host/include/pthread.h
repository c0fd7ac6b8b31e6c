// WebAssembly has one thread. No other can be started, so the concurrent marker takes turns with
// the program, and a lock has nobody to keep out.
#pragma once

#include <errno.h>

#define __NEED_pthread_t
#define __NEED_pthread_mutex_t
#define __NEED_pthread_cond_t
#include <bits/alltypes.h>

#define pthread_create(thread, attributes, run, context) ((void)(run), EAGAIN)
#define pthread_join(thread, result) ((void)0)
#define pthread_mutex_init(lock, attributes) ((void)0)
#define pthread_mutex_destroy(lock) ((void)0)
#define pthread_mutex_lock(lock) ((void)0)
#define pthread_mutex_unlock(lock) ((void)0)
#define pthread_cond_init(condition, attributes) ((void)0)
#define pthread_cond_destroy(condition) ((void)0)
#define pthread_cond_wait(condition, lock) ((void)0)
#define pthread_cond_signal(condition) ((void)0)
