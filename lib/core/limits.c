/* /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says
 * where a hierarchy, or in a container a part of it, can be seen. Whatever cannot be read sets no
 * limit. */
#include "core/limits.h"

#include "core/memory.h"
#include "core/text.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LINE_SIZE = 2 * PATH_MAX,
    THREAD_ADDRESS_SPACE = 72 << 20, /* a stack, and the heap that glibc sets aside */
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[LINE_SIZE];
    text_format(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

static bool next_line(FILE *file, char line[LINE_SIZE])
{
    if (!file || !fgets(line, LINE_SIZE, file)) {
        return false;
    }
    line[strcspn(line, "\n")] = '\0';
    return true;
}

static void close_file(FILE *file)
{
    if (file) {
        (void)fclose(file);
    }
}

/* The word with this index, among those that single spaces divide, and all that follows it. */
static const char *from_word(const char *line, size_t index)
{
    for (; index > 0 && strchr(line, ' '); index--) {
        line = strchr(line, ' ') + 1;
    }
    return index == 0 ? line : "";
}

static int word_length(const char *word)
{
    return (int)strcspn(word, " ");
}

/* The number that text starts with. It is 0 for "max" and "-1", which mean no limit. */
static size_t leading_number(const char *text)
{
    return text && is_digit(*text) ? strtoull(text, NULL, 10) : 0;
}

static size_t number_in_file(const char *folder, const char *name, size_t word)
{
    char line[LINE_SIZE];
    FILE *file = open_in(folder, name);
    const size_t number = next_line(file, line) ? leading_number(from_word(line, word)) : 0;
    close_file(file);
    return number;
}

static void lower(size_t *limit, size_t value)
{
    *limit = value > 0 ? MIN(*limit, value) : *limit;
}

static void follow_quota(process_limits *limits, size_t quota, size_t period)
{
    lower(&limits->cpus, period > 0 ? (quota + period - 1) / period : 0);
}

static void follow_group(process_limits *limits, const char *folder)
{
    lower(&limits->memory, number_in_file(folder, "memory.max", 0));
    lower(&limits->memory, number_in_file(folder, "memory.high", 0));
    lower(&limits->memory, number_in_file(folder, "memory.limit_in_bytes", 0));
    follow_quota(limits, number_in_file(folder, "cpu.max", 0),
                 number_in_file(folder, "cpu.max", 1));
    follow_quota(limits, number_in_file(folder, "cpu.cfs_quota_us", 0),
                 number_in_file(folder, "cpu.cfs_period_us", 0));
}

/* Whether a list with commas has this item. */
static bool lists(const char *list, const char *item)
{
    for (const char *at = list; (at = strstr(at, item)); at++) {
        if ((at == list || at[-1] == ',') && strchr(",:", at[strlen(item)])) {
            return true;
        }
    }
    return false;
}

/* A mount's line is "ID PARENT DEVICE TOP PLACE ... - TYPE SOURCE OPTIONS". Version 2 has one
 * hierarchy, with no `controller`. */
static bool mounts_hierarchy(const char *mount, const char *controller)
{
    const char *type = strstr(mount, controller ? " - cgroup " : " - cgroup2 ");
    return type && (!controller || lists(from_word(type, 4), controller));
}

static void follow_ancestors(process_limits *limits, const char *root, const char *mount,
                             const char *group)
{
    const char *top = from_word(mount, 3);
    const char *place = from_word(mount, 4);
    const size_t hidden = word_length(top) > 1 ? (size_t)word_length(top) : 0;
    if (strncmp(group, top, hidden) != 0 || !strchr("/", group[hidden])) {
        return;
    }
    char folder[LINE_SIZE];
    const size_t shortest = strlen(root) + (size_t)word_length(place);
    text_format(folder, sizeof folder, "%s%.*s%s/", root, word_length(place), place,
                group + hidden);
    for (char *slash; (slash = strrchr(folder, '/')) && slash >= folder + shortest;) {
        *slash = '\0';
        follow_group(limits, folder);
    }
}

static void follow_hierarchy(process_limits *limits, const char *root, const char *controller,
                             const char *group)
{
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    for (char mount[LINE_SIZE]; next_line(mounts, mount);) {
        if (mounts_hierarchy(mount, controller)) {
            follow_ancestors(limits, root, mount, group);
        }
    }
    close_file(mounts);
}

/* A membership's line is "ID:CONTROLLERS:GROUP". */
static void follow_membership(process_limits *limits, const char *root, char *line)
{
    static const char *const wanted[] = {"cpu", "memory"};
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) {
        return;
    }
    *group++ = '\0';
    if (controllers[0] == '\0') {
        follow_hierarchy(limits, root, NULL, group);
    }
    for (size_t i = 0; i < LENGTH(wanted); i++) {
        if (lists(controllers, wanted[i])) {
            follow_hierarchy(limits, root, wanted[i], group);
        }
    }
}

void limits_follow_cgroups(process_limits *limits, const char *root)
{
    FILE *memberships = open_in(root, "proc/self/cgroup");
    for (char line[LINE_SIZE]; next_line(memberships, line);) {
        follow_membership(limits, root, line);
    }
    close_file(memberships);
}

static size_t number_in_variable(const char *name)
{
    return leading_number(getenv(name)); /* NOLINT(concurrency-mt-unsafe): we never set one */
}

void limits_follow_slurm(process_limits *limits)
{
    const size_t on_node = number_in_variable("SLURM_CPUS_ON_NODE");
    const size_t per_task = number_in_variable("SLURM_CPUS_PER_TASK");
    const size_t cpus = per_task > 0 ? per_task : on_node;
    lower(&limits->cpus, cpus);
    lower(&limits->memory, number_in_variable("SLURM_MEM_PER_NODE") << 20);
    lower(&limits->memory, number_in_variable("SLURM_MEM_PER_CPU") * MAX(cpus, 1) << 20);
}

static size_t soft_limit(unsigned resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (size_t)limit.rlim_cur : SIZE_MAX;
}

static size_t pages_in_bytes(size_t pages)
{
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

/* Threads take address space that they never touch, so they may have only a quarter of it. */
static void follow_address_space(process_limits *limits)
{
    const size_t most = soft_limit(RLIMIT_AS);
    const size_t left = most - MIN(most, pages_in_bytes(number_in_file("/proc/self", "statm", 0)));
    lower(&limits->memory, left);
    lower(&limits->cpus, left / 4 / THREAD_ADDRESS_SPACE + 1);
}

process_limits limits_of_process(void)
{
    cpu_set_t allowed;
    process_limits limits = {
        .cpus =
            sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1,
        .memory = pages_in_bytes((size_t)sysconf(_SC_PHYS_PAGES)),
    };
    limits_follow_cgroups(&limits, "");
    limits_follow_slurm(&limits);
    follow_address_space(&limits);
    lower(&limits.memory, soft_limit(RLIMIT_DATA));
    return limits;
}

size_t limit_on_open_files(void)
{
    return soft_limit(RLIMIT_NOFILE);
}

size_t resident_memory(void)
{
    return pages_in_bytes(number_in_file("/proc/self", "statm", 1));
}
