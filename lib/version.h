/* The program's name and release. */
#ifndef VERSION_H
#define VERSION_H

#define ENGINE_NAME "2048-engine"
#define ENGINE_VERSION "2.5.0"

#endif
