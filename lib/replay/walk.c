#include "replay/walk.h"

#include "base/buffer.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    WalkVisit *visit;
    void *context;
    bool visited;
} Walk;

typedef struct Folder {
    const char *path;
    struct stat status;
    const struct Folder *parent;
} Folder;

static void report(Walk *walk, const char *path, const char *problem) {
    walk->visited = true;
    walk->visit(walk->context, path, problem);
}

static int is_shown(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static int order_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_inside_itself(const Folder *folder) {
    for (const Folder *above = folder->parent; above; above = above->parent)
        if (above->status.st_dev == folder->status.st_dev &&
            above->status.st_ino == folder->status.st_ino)
            return true;
    return false;
}

static void walk_folder(Walk *walk, const Folder *folder);

static void walk_entry(Walk *walk, const char *path, const Folder *parent) {
    const char *extension = strrchr(path, '.');
    bool is_replay = extension && text_is(text_of(extension), ".replay");
    Folder entry = {.path = path, .parent = parent};
    if (stat(path, &entry.status) != 0) {
        bool broken_link = errno == ENOENT || errno == ELOOP;
        if (is_replay || !broken_link) report(walk, path, strerror(errno));
    } else if (S_ISDIR(entry.status.st_mode)) {
        if (!is_inside_itself(&entry)) walk_folder(walk, &entry);
    } else if (is_replay) {
        report(walk, path, S_ISREG(entry.status.st_mode) ? NULL : "not an ordinary file");
    }
}

static void walk_folder(Walk *walk, const Folder *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder->path, &entries, is_shown, order_names);
    if (count < 0) report(walk, folder->path, strerror(errno));
    const char *slash = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        Buffer path = {0};
        buffer_printf(&path, "%s%s%s", folder->path, slash, entries[i]->d_name);
        if (path.failed)
            report(walk, folder->path, "out of memory");
        else
            walk_entry(walk, path.bytes, folder);
        buffer_free(&path);
        free(entries[i]);
    }
    free(entries);
}

void walk_replays(const char *path, WalkVisit *visit, void *context) {
    Walk walk = {visit, context, false};
    Folder top = {.path = path};
    bool is_folder = stat(path, &top.status) == 0 && S_ISDIR(top.status.st_mode);
    if (is_folder) walk_folder(&walk, &top);
    if (!walk.visited) visit(context, path, is_folder ? "no *.replay file in this folder" : NULL);
}
