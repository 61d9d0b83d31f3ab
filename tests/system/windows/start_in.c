/* start_in FOLDER COMMAND: exits with 0 if process_start starts the command from that folder. Wine
 * cannot start the engine itself in a network folder. */
#include "system/windows.h"

int main(int count, char **arguments) {
    Process process;
    if (count != 3 || !SetCurrentDirectoryA(arguments[1])) return 2;
    if (!process_start(&process, arguments[2], false)) return 1;
    process_kill(&process);
    return process.in_shell;
}
