/* The main loop of a timer in C. src/bin/timer.rs describes the protocol. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* x25519-keygen, x25519-agree, ed25519-keygen, ed25519-sign and ed25519-verify. Each gives 1 on success. */
typedef int (*operations[5])(void);

static int serve(operations calls, void (*choose)(const char *library)) {
    static const char *const names[] = {"x25519-keygen", "x25519-agree", "ed25519-keygen", "ed25519-sign",
                                        "ed25519-verify"};
    char library[32], operation[32];
    long count;
    while (scanf("%31s %31s %ld", library, operation, &count) == 3) {
        size_t i = 0;
        while (strcmp(names[i], operation) != 0)
            if (++i == 5) return 1;
        if (choose) choose(library);
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        while (count-- > 0)
            if (!calls[i]()) return 1;
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%ld\n", (end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec);
        fflush(stdout);
    }
    return 0;
}
