/* A stand-in for Microsoft's cmd.exe, where Wine's is more forgiving: it refuses a program's path
 * with a slash, and exits with 1 if it finds no program. It knows no operator but `2>nul`, and adds
 * each command to the file `commands`.
 *
 * With `/as-shell COMMAND` it runs that command with itself as ComSpec. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

static int run(char *line) {
    STARTUPINFOA streams = {.cb = sizeof streams};
    PROCESS_INFORMATION started;
    DWORD code = 1;
    if (CreateProcessA(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &streams, &started)) {
        WaitForSingleObject(started.hProcess, INFINITE);
        GetExitCodeProcess(started.hProcess, &code);
    }
    return (int)code;
}

int main(void) {
    char self[MAX_PATH], *line = GetCommandLineA(), *command = strstr(line, "/as-shell ");
    if (command) {
        GetModuleFileNameA(NULL, self, sizeof self);
        SetEnvironmentVariableA("ComSpec", self);
        return run(command + strlen("/as-shell "));
    }
    command = strstr(line, "/c \"") + strlen("/c \"");
    *strrchr(command, '"') = '\0';
    FILE *log = fopen("commands", "ab");
    fprintf(log, "%s\n", command);
    fclose(log);
    char *redirection = strstr(command, "2>nul");
    if (redirection) *redirection = '\0';
    return command[strcspn(command, "/ ")] == '/' ? 1 : run(command);
}
