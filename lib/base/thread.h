/* Starts a thread with a stack of known size, since some systems give very little. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>

/* Returns 0 or an error number. */
static inline int thread_start(pthread_t *thread, void *(*run)(void *), void *context) {
    enum { STACK_SIZE = 1 << 21 };
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error) return error;
    error = pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (!error) error = pthread_create(thread, &attributes, run, context);
    pthread_attr_destroy(&attributes);
    return error;
}

#endif
