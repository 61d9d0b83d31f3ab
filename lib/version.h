/* The program's name and version. The Makefile and the Python package's setup.py read the version
 * from the line below, so keep its form. */
#ifndef VERSION_H
#define VERSION_H

#define ENGINE_NAME "2048-engine"
#define ENGINE_VERSION "2.5.0"

#endif
