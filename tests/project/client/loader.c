/* A host that loads a plugin, runs its main() on a thread, and unloads it before that thread ends.
 * Then it does so again. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int (*start)(void);
    int status;
    pthread_barrier_t meeting;
} visit;

static void *use_and_linger(void *argument)
{
    visit *self = argument;
    self->status = self->start();
    pthread_barrier_wait(&self->meeting);
    pthread_barrier_wait(&self->meeting);
    return NULL;
}

static int use_plugin(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *start = plugin ? dlsym(plugin, "main") : NULL;
    if (!start) {
        fprintf(stderr, "%s\n", dlerror());
        return EXIT_FAILURE;
    }
    visit self = {0};
    memcpy(&self.start, &start, sizeof start);
    pthread_barrier_init(&self.meeting, NULL, 2);
    pthread_t thread;
    if (pthread_create(&thread, NULL, use_and_linger, &self) != 0) {
        return EXIT_FAILURE;
    }
    pthread_barrier_wait(&self.meeting);
    const int unloaded = dlclose(plugin) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    pthread_barrier_wait(&self.meeting);
    pthread_join(thread, NULL);
    return unloaded ? self.status : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    int status = argc == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
    for (int turn = 0; turn < 2 && status == EXIT_SUCCESS; turn++) {
        status = use_plugin(argv[1]);
    }
    return status;
}
